import { type FoldingRange, FoldingRangeKind } from 'vscode-languageserver';
import { allItems } from '../../grammar/syntax.js';
import type { Analysis } from '../analysis.js';

function runsOf(lines: readonly number[], kind: FoldingRangeKind): FoldingRange[] {
  const runs: FoldingRange[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.endLine === line - 1) last.endLine = line;
    else runs.push({ startLine: line, endLine: line, kind });
  }
  return runs;
}

/** Bodies, with their closing brace left in sight, and runs of comments or imports. */
export function foldingRanges({ document, text, items, comments }: Analysis): FoldingRange[] {
  const lineOf = (offset: number): number => document.positionAt(offset).line;
  const startsLine = (offset: number): boolean =>
    text.slice(document.offsetAt({ line: lineOf(offset), character: 0 }), offset).trim() === '';
  const bodies = allItems(items).flatMap((item) => {
    if (!('body' in item)) return [];
    const { end, isClosed } = item.body;
    return { startLine: lineOf(item.start), endLine: lineOf(end) - Number(isClosed && startsLine(end - 1)) };
  });
  const commentLines = comments
    .map(({ startOffset }) => startOffset)
    .filter(startsLine)
    .map(lineOf);
  const importLines = items.filter(({ kind }) => kind === 'import').map(({ start }) => lineOf(start));
  const all = [
    ...bodies,
    ...runsOf(commentLines, FoldingRangeKind.Comment),
    ...runsOf(importLines, FoldingRangeKind.Imports),
  ];
  return all.filter(({ startLine, endLine }) => endLine > startLine);
}
