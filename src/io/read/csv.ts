/** An oscilloscope's or a spreadsheet's CSV: titles, then a row for each sample, with or without a time column. */
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { InputError } from '../../compiler/errors.js';
import { parseDatatype } from '../datatype.js';
import { type Bytes, chunksOf, spool } from './bytes.js';
import { type Column, type CsvLayout, complexIn, isBlank, layoutOf, numberIn, tidyRow } from './csv-layout.js';
import { isIqPair } from './setting-names.js';
import { decoderFor } from './text.js';
import { TimeColumn } from './time-column.js';
import { chooseChannel, type Input, interleavedTrack, type Track, type Tracks } from './track.js';

/** The titles must end within this much of the file. */
const HEAD_BYTES = 131_072;
const MAX_ROW_LENGTH = 1 << 20;
const MAX_COLUMNS = 64;
const ONE_PER_ROW = 'Save it with one sample in each row, or as .npy';

interface Rows {
  readonly rows: string[][];
}

async function* textOf(bytes: Bytes): AsyncGenerator<string> {
  const decoder = decoderFor(await bytes.read(0, 1));
  for await (const chunk of chunksOf(bytes)) yield decoder.decode(chunk, { stream: true }).replaceAll('\r\n', '\n');
}

/** The file's rows, a batch at a time, with no more than a batch in memory. */
function batchesOf(bytes: Bytes, delimiter: string): AsyncIterable<Rows> {
  const text = Readable.from(textOf(bytes), { highWaterMark: 1 });
  const batches = new Readable({ objectMode: true, highWaterMark: 1, read: () => text.resume() });
  let parsedLength = 0;
  let readLength = 0;
  text.on('data', (piece: string) => {
    if (readLength - parsedLength > MAX_ROW_LENGTH) {
      text.destroy(
        new InputError(`a row is over a million characters long, or a quote is never closed. ${ONE_PER_ROW}`),
      );
    }
    readLength += piece.length;
  });
  Papa.parse<string[]>(text, {
    delimiter,
    chunk: ({ data, meta }) => {
      parsedLength = meta.cursor;
      if (!batches.push({ rows: data })) text.pause();
    },
    complete: () => batches.push(null),
    error: (error) => batches.destroy(error),
  });
  return batches;
}

/** The chosen columns as single-precision numbers. A footer may follow the samples, but no text may interrupt them. */
async function* valuesOf(bytes: Bytes, layout: CsvLayout, columns: readonly Column[], times: TimeColumn) {
  const [first, second] = columns;
  let line = 0;
  let interruption: string | undefined;
  for await (const { rows } of batchesOf(bytes, layout.delimiter)) {
    const values = new Float32Array(2 * rows.length);
    let filled = 0;
    for (const cells of rows) {
      if (++line <= layout.skipped) continue;
      const row = tidyRow(cells, layout.delimiter);
      const pair = first.complex ? complexIn(row[first.index]) : undefined;
      const i = pair ? pair[0] : numberIn(row[first.index]);
      const q = second ? numberIn(row[second.index]) : (pair?.[1] ?? 0);
      const time = layout.time ? numberIn(row[layout.time.index]) : 0;
      if (i === undefined || q === undefined || time === undefined) {
        if (!isBlank(row)) interruption ??= `line ${line}, ${JSON.stringify(row.join(layout.delimiter).slice(0, 60))},`;
        continue;
      }
      if (interruption)
        throw new InputError(`${interruption} lies among the samples but lacks a number. Mend or remove it`);
      times.add(time, line);
      values[filled++] = i;
      values[filled++] = q;
    }
    yield new Uint8Array(values.buffer, 0, 4 * filled);
  }
}

function chooseColumns(input: Input, { values }: CsvLayout): { columns: readonly Column[]; isSure: boolean } {
  if (values.length === 0) throw new InputError('it has times but no samples');
  if (values.length > MAX_COLUMNS) throw new InputError(`it has ${values.length} columns. ${ONE_PER_ROW}`);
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
  const head = decoderFor(headBytes).decode(headBytes).replaceAll('\r\n', '\n');
  const wholeLines = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
  const layout = layoutOf(headBytes.length === HEAD_BYTES && wholeLines > 0 ? head.slice(0, wholeLines) : head);
  const { columns, isSure } = chooseColumns(input, layout);
  const times = new TimeColumn();
  const pairs = await spool(valuesOf(input.bytes, layout, columns, times));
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
  return [{ ...track, sampleRateHz: rateOf(input, layout, times), centerHz: layout.centerHz }];
}
