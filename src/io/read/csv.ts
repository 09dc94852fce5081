/** An oscilloscope's or a spreadsheet's CSV: titles, then a row for each sample, with or without a time column. */
import { InputError } from '../../compiler/errors.js';
import { parseDatatype } from '../datatype.js';
import { type Bytes, chunksOf, spool } from './bytes.js';
import {
  type Column,
  type CsvLayout,
  cellsOf,
  complexIn,
  isBlank,
  layoutOf,
  numberIn,
  ONE_PER_ROW,
} from './csv-layout.js';
import { scanLine } from './csv-numbers.js';
import { isIqPair } from './setting-names.js';
import { decoderFor } from './text.js';
import { TimeColumn } from './time-column.js';
import { chooseChannel, type Input, interleavedTrack, type Track, type Tracks } from './track.js';

/** The titles must end within this much of the file. */
const HEAD_BYTES = 131_072;
const MAX_ROW_LENGTH = 1 << 20;

/** The text in pieces that each end with a newline, whatever the file's own line ending. */
async function* piecesOf(bytes: Bytes): AsyncGenerator<string> {
  const decoder = decoderFor(await bytes.read(0, 1));
  let rest = '';
  for await (const chunk of chunksOf(bytes)) {
    const text = rest + decoder.decode(chunk, { stream: true });
    // A final CR may be half of a CRLF.
    const end = Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r')) + 1;
    rest = text.slice(end);
    if (rest.length > MAX_ROW_LENGTH) throw new InputError(`a row is over a million characters long. ${ONE_PER_ROW}`);
    yield withNewlines(text.slice(0, end));
  }
  yield withNewlines(`${rest}\n`);
}

function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Takes rows to I and Q, and notes their times. A footer may follow the samples, but no text may interrupt them. */
class SampleRows {
  readonly times = new TimeColumn();
  private readonly wanted: Uint8Array;
  private readonly cells: Float64Array;
  /** Where I, Q and the time are among the cells. What the file lacks is in one of two spare cells. */
  private readonly places: readonly [i: number, q: number, time: number];
  private line = 0;
  /** The first line after the last sample so far that is neither a sample nor blank. */
  interruption: string | undefined;

  constructor(
    private readonly layout: CsvLayout,
    private readonly columns: readonly Column[],
  ) {
    const indices = [...columns, ...(layout.time ? [layout.time] : [])].map(({ index }) => index);
    const width = Math.max(...indices) + 1;
    this.wanted = Uint8Array.from({ length: width }, (_, index) => Number(indices.includes(index)));
    this.cells = new Float64Array(width + 2);
    this.places = [columns[0].index, columns[1]?.index ?? width, layout.time?.index ?? width + 1];
  }

  async *read(bytes: Bytes): AsyncGenerator<Uint8Array> {
    let room = new Float32Array(0);
    for await (const text of piecesOf(bytes)) {
      // A sample takes at least two characters.
      if (room.length < text.length) room = new Float32Array(text.length);
      yield new Uint8Array(room.slice(0, this.fill(room, text)).buffer);
    }
  }

  private fill(values: Float32Array, text: string): number {
    const { cells, wanted, layout } = this;
    const [i, q, time] = this.places;
    const delimiter = layout.delimiter.charCodeAt(0);
    const mayScan = !this.columns[0].complex;
    let filled = 0;
    for (let start = 0, end = 0; start < text.length; start = end + 1) {
      end = text.indexOf('\n', start);
      if (++this.line <= layout.skipped) continue;
      const isPlain = mayScan && scanLine(text, start, end, delimiter, wanted, cells);
      if (!isPlain && !this.parseLine(text.slice(start, end))) continue;
      if (this.interruption) {
        throw new InputError(
          `${this.interruption} lies among the samples but has a cell that is not a plain number. Mend or remove it`,
        );
      }
      this.times.add(cells[time], this.line);
      values[filled++] = cells[i];
      values[filled++] = cells[q];
    }
    return filled;
  }

  private parseLine(line: string): boolean {
    const row = cellsOf(line, this.layout.delimiter);
    const [first, second] = this.columns;
    const [i, q] =
      (first.complex
        ? complexIn(row[first.index])
        : [numberIn(row[first.index]), second ? numberIn(row[second.index]) : 0]) ?? [];
    const time = this.layout.time ? numberIn(row[this.layout.time.index]) : 0;
    if (i === undefined || q === undefined || time === undefined || Number.isNaN(time)) {
      if (!isBlank(row)) this.interruption ??= `line ${this.line}, ${JSON.stringify(line.slice(0, 60))},`;
      return false;
    }
    for (const [place, value] of [i, q, time].entries()) this.cells[this.places[place]] = value;
    return true;
  }
}

function chooseColumns(input: Input, { values }: CsvLayout): { columns: readonly Column[]; isSure: boolean } {
  if (values.length === 0) throw new InputError('it has times but no samples');
  if (input.options.channel === undefined) {
    for (const i of values) {
      const q = values.find(({ headings }) => headings.some((heading, line) => isIqPair(i.headings[line], heading)));
      if (q) return { columns: [i, q], isSure: true };
    }
    const isNamed = values.some(({ headings }) => headings.some((heading) => heading !== ''));
    if (values.length === 2 && !values[0].complex) return { columns: values, isSure: !isNamed };
  }
  return { columns: [values[chooseChannel(input, values.length)]], isSure: true };
}

/** I and Q have about the same power and no correlation. Two probes of one circuit seldom do. */
async function isQuadrature(track: Track): Promise<boolean> {
  const values = await track.read(0, 1 << 18);
  let [ii, qq, iq] = [0, 0, 0];
  for (let index = 0; index < values.length; index += 2) {
    ii += values[index] ** 2;
    qq += values[index + 1] ** 2;
    iq += values[index] * values[index + 1];
  }
  return Math.hypot(ii - qq, 2 * iq) < 0.35 * (ii + qq);
}

function rateOf({ options }: Input, layout: CsvLayout, times: TimeColumn): number | undefined {
  if (!layout.time || (times.isIndex && (layout.timeUnitS ?? 1) === 1)) return layout.sampleRateHz;
  try {
    const measuredHz = times.rateHz(layout.timeUnitS ?? 1);
    // A stated rate is exact, but may be the converter's, from before the trace was thinned for saving.
    const { sampleRateHz = measuredHz } = layout;
    return Math.abs(sampleRateHz / measuredHz - 1) < 0.01 ? sampleRateHz : measuredHz;
  } catch (error) {
    if (options.sampleRateHz === undefined) throw error;
    return undefined;
  }
}

export async function read(input: Input): Promise<Tracks> {
  const headBytes = await input.bytes.read(0, HEAD_BYTES);
  const head = withNewlines(decoderFor(headBytes).decode(headBytes));
  const wholeLines = head.lastIndexOf('\n');
  const layout = layoutOf(headBytes.length === HEAD_BYTES && wholeLines > 0 ? head.slice(0, wholeLines) : head);
  const { columns, isSure } = chooseColumns(input, layout);
  const rows = new SampleRows(layout, columns);
  const pairs = await spool(rows.read(input.bytes));
  if (rows.interruption && /"\s*[+-]?\d/.test(rows.interruption))
    input.warn(`it may be cut short: ${rows.interruption} is not a whole sample`);
  const asComplex = interleavedTrack(pairs, parseDatatype('cf32'));
  const complex = columns[0].complex || (columns.length === 2 && (isSure || (await isQuadrature(asComplex))));
  if (!isSure) {
    input.warn(
      complex
        ? 'reading its two channels as I and Q; --channel picks one alone'
        : 'its two channels do not look like I and Q. Reading channel 0; --channel picks the other',
    );
  }
  const track = complex ? asComplex : interleavedTrack(pairs, parseDatatype('rf32'), 2, 0);
  return [{ ...track, sampleRateHz: rateOf(input, layout, rows.times), centerHz: layout.centerHz }];
}
