import type { InlayHint, Range } from 'vscode-languageserver';
import type { Statement } from '../../src/compiler/check/file.js';
import { type Analysis, overlaps, spanOfRange } from '../analysis.js';
import { blockFacts, classFacts, signalFacts } from '../facts.js';

type Note = readonly [offset: number, facts: readonly string[]];

/** The facts of a block follow its opening brace if that ends a line, and otherwise the block. */
function notesOf({ node, block }: Statement, text: string): Note[] {
  if (!block) return [];
  if (node.kind !== 'block') return [[node.end, blockFacts(block)]];
  const { start, items } = node.body;
  const isOpenLine = /[\r\n]/.test(text.slice(start, items[0]?.start ?? node.end));
  const own: Note = [isOpenLine ? start + 1 : node.end, blockFacts(block)];
  if (block.kind === 'waveform') return [own];
  if (block.kind === 'scene') {
    const emits = items.filter(({ kind }) => kind === 'emit');
    // Those that the scene inherits come first.
    const signals = block.signals.slice(block.signals.length - emits.length);
    return [own, ...emits.map(({ end }, index): Note => [end, signalFacts(signals[index])])];
  }
  const byClass = classFacts(block);
  return [
    own,
    ...items.flatMap((item): Note[] => (item.kind === 'class' ? [[item.end, byClass.get(item.name.text) ?? []]] : [])),
  ];
}

export function inlayHints(analysis: Analysis, range: Range): InlayHint[] {
  const shown = spanOfRange(analysis, range);
  return analysis.statements
    .filter(({ node }) => overlaps(node, shown))
    .flatMap((statement) => notesOf(statement, analysis.text))
    .filter(([offset, facts]) => facts.length > 0 && overlaps({ start: offset, end: offset }, shown))
    .map(([offset, facts]) => ({
      position: analysis.document.positionAt(offset),
      label: facts.join(' · '),
      paddingLeft: true,
    }));
}
