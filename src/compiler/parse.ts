/** Text to a syntax tree. It always gives one, with the errors beside it. */
import { Reporter } from '../../grammar/diagnostic.js';
import { type Lexed, lex } from '../../grammar/lexer.js';
import { radarParser } from '../../grammar/parser.js';
import type { Item } from '../../grammar/syntax.js';
import { LIMITS } from './limits.js';

export interface Syntax extends Lexed {
  readonly text: string;
  readonly items: readonly Item[];
  readonly hasSyntaxErrors: boolean;
}

function refusal(text: string): string | undefined {
  if (text.length > LIMITS.sourceCharacters)
    return `a spec holds at most ${LIMITS.sourceCharacters / 2 ** 20} Mi characters`;
  return text.includes('\0') ? 'this is not radar text: it holds zero bytes, as recordings do' : undefined;
}

export function parseText(text: string, reporter = new Reporter(LIMITS.diagnostics)): Syntax {
  const reason = refusal(text);
  if (reason) reporter.error({ start: 0, end: 0 }, reason);
  const lexed = lex(reason ? '' : text, reporter, LIMITS.nesting);
  const items = radarParser().parse(lexed.tokens, reporter);
  return { ...lexed, text, items, hasSyntaxErrors: reporter.errorCount > 0 };
}
