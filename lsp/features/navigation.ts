/** Definition, references and highlights of the names of blocks. */
import { type DocumentHighlight, DocumentHighlightKind, type Location } from 'vscode-languageserver';
import { contains } from '../../grammar/diagnostic.js';
import type { BlockNode, Word } from '../../grammar/syntax.js';
import { type Analysis, locationOf, rangeOf } from '../analysis.js';
import type { Workspace } from '../workspace.js';

/** The block that the name at the cursor means, and the file that it is in. */
export interface Target {
  readonly word: Word;
  readonly node: BlockNode;
  readonly home: Analysis;
}

export interface Mention {
  readonly analysis: Analysis;
  readonly word: Word;
}

export function targetAt(analysis: Analysis, offset: number, workspace: Workspace): Target | undefined {
  const own = analysis.exports.find(({ node }) => contains(node.name, offset))?.node;
  if (own) return { word: own.name, node: own, home: analysis };
  const reference = [...analysis.references].find(([word]) => contains(word, offset));
  if (!reference) return undefined;
  const [word, { node, path }] = reference;
  const home = path === undefined ? analysis : workspace.analyseFile(path);
  return home && { word, node, home };
}

function usesIn(analysis: Analysis, { node, home }: Target): Mention[] {
  const isHome = analysis.document.uri === home.document.uri;
  const uses = [...analysis.references].filter(
    ([, meant]) => meant.node.start === node.start && (meant.path === undefined ? isHome : meant.path === home.path),
  );
  return uses.map(([word]) => ({ analysis, word })).sort((a, b) => a.word.start - b.word.start);
}

/** The declaration, then each use in the workspace. */
export function mentionsOf(target: Target, workspace: Workspace): Mention[] {
  const files = workspace.analyseAll((text) => text.includes(target.word.text));
  const others = files.filter(({ document }) => document.uri !== target.home.document.uri);
  const uses = [target.home, ...others].flatMap((analysis) => usesIn(analysis, target));
  return [{ analysis: target.home, word: target.node.name }, ...uses];
}

export function definition(analysis: Analysis, offset: number, workspace: Workspace): Location | null {
  const path = [...analysis.imports].find(([node]) => contains(node.path, offset))?.[1].path;
  const file = path === undefined ? undefined : workspace.analyseFile(path);
  if (file) return locationOf(file, { start: 0, end: 0 });
  const target = targetAt(analysis, offset, workspace);
  return target ? locationOf(target.home, target.node.name) : null;
}

export function references(
  analysis: Analysis,
  offset: number,
  workspace: Workspace,
  withDeclaration: boolean,
): Location[] {
  const target = targetAt(analysis, offset, workspace);
  const mentions = target ? mentionsOf(target, workspace).slice(withDeclaration ? 0 : 1) : [];
  return mentions.map((mention) => locationOf(mention.analysis, mention.word));
}

export function highlights(analysis: Analysis, offset: number, workspace: Workspace): DocumentHighlight[] {
  const target = targetAt(analysis, offset, workspace);
  if (!target) return [];
  const uses = usesIn(analysis, target).map(({ word }) => ({
    range: rangeOf(analysis, word),
    kind: DocumentHighlightKind.Read,
  }));
  if (target.home !== analysis) return uses;
  return [{ range: rangeOf(analysis, target.node.name), kind: DocumentHighlightKind.Write }, ...uses];
}
