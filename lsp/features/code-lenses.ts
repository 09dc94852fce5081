import type { CodeLens } from 'vscode-languageserver';
import { type Analysis, rangeOf } from '../analysis.js';

const TITLES = { preview: 'Preview', exportIq: 'Export IQ', roundtrip: 'Round trip', buildDataset: 'Build dataset' };
/** A longer list of sentences is the output of `parse`, which a lens over each line would bury. */
const MOST_SENTENCES = 25;

/** The client runs each command, with the document's URI and the line on which the block or sentence starts. */
export function codeLenses(analysis: Analysis): CodeLens[] {
  const hasFewSentences = analysis.program.sentences.length <= MOST_SENTENCES;
  return analysis.statements.flatMap(({ node, block }) => {
    if (!block || (node.kind !== 'block' && !hasFewSentences)) return [];
    const range = rangeOf(analysis, { start: node.start, end: node.start });
    const commands =
      block.kind === 'dataset'
        ? (['preview', 'buildDataset'] as const)
        : (['preview', 'exportIq', 'roundtrip'] as const);
    return commands.map((name) => ({
      range,
      command: {
        title: TITLES[name],
        command: `sig2text.${name}`,
        arguments: [analysis.document.uri, range.start.line],
      },
    }));
  });
}
