/** `detect`'s output: a line of JSON for every chunk, or a line for each run of chunks with a radar. */
import { showQuantity } from '../compiler/print-number.js';
import type { ChunkReport } from './detect.js';

/** Six digits, rounded down, so that the printed `p` lies on the same side of a threshold as the true one. */
function roundedP(p: number): number {
  return Math.floor(p * 1e6) / 1e6;
}

export async function* jsonLines(batches: AsyncIterable<readonly ChunkReport[]>): AsyncGenerator<string> {
  let lastFile: string | undefined;
  let quotedFile = '';
  for await (const reports of batches) {
    let text = '';
    for (const { file, row, chunk, start, p, radar, frequency } of reports) {
      if (file !== lastFile) quotedFile = JSON.stringify(file);
      lastFile = file;
      const where = frequency === undefined ? '' : `,"frequency":${frequency}`;
      text += `{"file":${quotedFile},"row":${row},"chunk":${chunk},"start":${start},"p":${roundedP(p)},"radar":${radar}${where}}\n`;
    }
    yield text;
  }
}

function describeRun(run: readonly ChunkReport[]): string {
  const [first] = run;
  const last = run[run.length - 1];
  const surest = run.reduce((best, report) => (report.p > best.p ? report : best));
  const row = first.row > 0 ? ` row ${first.row}` : '';
  const chunks = first === last ? `chunk ${first.chunk}` : `chunks ${first.chunk}-${last.chunk}`;
  const times = `${showQuantity(first.start, 'time', 7)} to ${showQuantity(last.start + last.duration, 'time', 7)}`;
  const near = surest.frequency === undefined ? '' : `, near ${showQuantity(surest.frequency, 'frequency', 5)}`;
  return `${first.file}${row} ${chunks}: radar, ${times}${near}, p ${surest.p.toFixed(3)}\n`;
}

/** A longer run is printed in parts, so that a radar that never pauses still shows. */
const LONGEST_RUN = 1000;

export async function* plainLines(batches: AsyncIterable<readonly ChunkReport[]>): AsyncGenerator<string> {
  let run: ChunkReport[] = [];
  let tally: { file: string; chunks: number; marked: number } | undefined;
  const endRun = (): string => {
    const text = run.length > 0 ? describeRun(run) : '';
    run = [];
    return text;
  };
  const endFile = (): string => {
    if (!tally) return '';
    const found = tally.marked > 0 ? `radar in ${tally.marked} of` : 'no radar in';
    return `${endRun()}${tally.file}: ${found} ${tally.chunks} ${tally.chunks === 1 ? 'chunk' : 'chunks'}\n`;
  };
  for await (const reports of batches) {
    let text = '';
    for (const report of reports) {
      if (!tally || (report.chunk === 0 && (report.file !== tally.file || report.row === 0))) {
        text += endFile();
        tally = { file: report.file, chunks: 0, marked: 0 };
      }
      if (!report.radar || report.chunk === 0 || run.length === LONGEST_RUN) text += endRun();
      if (report.radar) run.push(report);
      tally.chunks++;
      tally.marked += Number(report.radar);
    }
    yield text;
  }
  yield endFile();
}
