import type { Hover } from 'vscode-languageserver';
import type { Span } from '../../grammar/diagnostic.js';
import { spanOf, TOKENS as T, textOf } from '../../grammar/tokens.js';
import type { WordKind } from '../../grammar/words.js';
import { type Analysis, rangeOf, tokenIndexAt } from '../analysis.js';
import { cursorAt } from '../cursor.js';
import { docOf, markdown } from '../docs.js';
import { blockFacts } from '../facts.js';
import type { Workspace } from '../workspace.js';
import { targetAt } from './navigation.js';

const MOST_LINES = 20;

/** Indented, so that nothing in it can close a fence and be read as Markdown. */
function asCode(source: string): string {
  const lines = source.split(/\r\n|\r|\n/);
  const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), '…'] : lines;
  return shown.map((line) => `    ${line}`).join('\n');
}

function blockDoc(analysis: Analysis, offset: number, workspace: Workspace): string | undefined {
  const target = targetAt(analysis, offset, workspace);
  if (!target) return undefined;
  const { home, node } = target;
  const block = home.statements.find((statement) => statement.node.start === node.start)?.block;
  return `${asCode(home.text.slice(node.start, node.end))}\n\n${block ? blockFacts(block).join(', ') : ''}`;
}

export function hover(analysis: Analysis, offset: number, workspace: Workspace): Hover | null {
  const token = analysis.tokens[tokenIndexAt(analysis, offset)];
  if (!token) return null;
  const span: Span = spanOf(token);
  // A value is explained by its parameter or setting.
  const isValue = [T.Number, T.Unit, T.Option].includes(token.tokenType);
  const subject = isValue ? cursorAt(analysis, span.start, span).key : token;
  if (!subject) return null;
  const text = textOf(subject);
  const doc = subject.tokenType === T.Name ? undefined : docOf({ kind: subject.tokenType.name as WordKind, text });
  const value = doc ? `**${text}**: ${doc}` : blockDoc(analysis, offset, workspace);
  return value ? { contents: markdown(value), range: rangeOf(analysis, span) } : null;
}
