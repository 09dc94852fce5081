/** What the first rows of a CSV file say: its separator, where the numbers start, and what each column is. */
import Papa from 'papaparse';
import { InputError } from '../../compiler/errors.js';
import { isCenterName, isIntervalName, isRateName, isTimeName, unitScaleIn } from './setting-names.js';
import { roundRate } from './time-column.js';

export interface Column {
  readonly index: number;
  /** The text above its numbers, from the top down: perhaps a name, then a unit. */
  readonly headings: readonly string[];
  /** Whether its cells are written like `1+2j`. */
  readonly complex: boolean;
}

export interface CsvLayout {
  readonly delimiter: string;
  /** How many rows come before the numbers. */
  readonly skipped: number;
  readonly time?: Column;
  readonly values: readonly Column[];
  /** The unit of the time column in seconds, if its headings give one. */
  readonly timeUnitS?: number;
  readonly sampleRateHz?: number;
  readonly centerHz?: number;
}

type Rows = readonly (readonly string[])[];

/** Splits nothing, for a single column with decimal commas. */
const NO_DELIMITER = '\x1f';
/** The rows at the end of the sample, which are surely data or a footer, show the form of the rest. */
const TAIL_ROWS = 15;
const REAL = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/.source;
const COMPLEX = new RegExp(`^\\(?([+-]?${REAL})??([+-]?${REAL})[ij]\\)?$`, 'i');
const WITH_UNIT = new RegExp(`^[+-]?(?:\\d*,)?${REAL} ?[mnpuµμ]?[sva]$`, 'i');
const MAX_CELL_LENGTH = 100;
const MAX_COLUMNS = 64;
export const ONE_PER_ROW = 'Save it with one sample in each row, or as .npy';

/** Undefined if the cell is not a number, and NaN where an instrument marks one as missing or off its screen. */
export function numberIn(cell: string | undefined): number | undefined {
  if (!cell) return undefined;
  const value = Number(cell);
  if (value) return value;
  const text = cell.normalize('NFKC').trim().replace(',', '.').replace('\u2212', '-');
  if (text !== '' && !Number.isNaN(Number(text))) return Number(text);
  return /^[+-]?(nan|inf|∞)$/i.test(text) ? Number.NaN : undefined;
}

export function complexIn(cell: string | undefined): [number, number] | undefined {
  const real = numberIn(cell);
  if (real !== undefined) return [real, 0];
  const match = cell && cell.length < MAX_CELL_LENGTH && COMPLEX.exec(cell.replaceAll(' ', '').replaceAll(',', '.'));
  return match ? [Number(match[1] ?? 0), Number(match[2])] : undefined;
}

export function isBlank(row: readonly string[]): boolean {
  return row.every((cell) => cell.trim() === '');
}

/** Each line is parsed alone, so a stray quote in a title cannot swallow the samples. */
export function cellsOf(line: string, delimiter: string): string[] {
  const row = line.includes('"') ? Papa.parse<string[]>(line, { delimiter }).data[0] : line.split(delimiter);
  // Columns that are lined up with spaces leave empty cells between them.
  return delimiter === ' ' ? row.filter((cell) => cell !== '') : row;
}

function delimiterOf(text: string): string {
  const lines = text.split('\n').filter((line) => /\d/.test(line));
  const tail = lines.slice(-TAIL_ROWS).map((line) => line.slice(0, 1000));
  const inMost = (pattern: RegExp): boolean => 2 * tail.filter((line) => pattern.test(line)).length > tail.length;
  if (inMost(/;/)) return ';';
  if (inMost(/\t/)) return '\t';
  if (inMost(/\|/)) return '|';
  if (inMost(/\d +[+-]?[\d.]/) && !inMost(/\d[ij]/)) return ' ';
  // `-0,25` and `1,05` are no pairs of whole numbers.
  const isOneDecimal = inMost(/^\s*[+-]?\d+(,\d+(e[+-]?\d+)?)?\s*$/i);
  return isOneDecimal && lines.some((line) => /^\s*(-0,\d|[+-]?\d+,(0\d|\d+e))/i.test(line)) ? NO_DELIMITER : ',';
}

/** A named number among the titles: beside its name as most instruments write it, or under it as Rigol's do. */
function settingIn(titles: Rows, fits: (name: string) => boolean): number | undefined {
  for (const [line, row] of titles.entries()) {
    for (const [index, cell] of row.entries()) {
      const [name, inline] = cell.split(/[:=]/);
      if (!fits(name)) continue;
      for (const text of [inline, row[index + 1], titles[line + 1]?.[index]]) {
        const match = /^(?:\w+:)?\s*([+-]?[\d.,]+(?:e[+-]?\d+)?)\s*([^\d]*)$/i.exec(
          text?.trim().slice(0, MAX_CELL_LENGTH) ?? '',
        );
        const value = match && numberIn(match[1]);
        const unit = match?.[2] || (text === row[index + 1] && row[index + 2]) || '';
        if (value) return value * (unitScaleIn(unit) ?? unitScaleIn(name) ?? 1);
      }
    }
  }
  return undefined;
}

/** Whether a column only ever rises, and about evenly, as no signal does for long. */
function risesEvenly(rows: Rows, index: number): boolean {
  const values = rows.map((row) => numberIn(row[index])).filter((value) => value !== undefined);
  const span = values[values.length - 1] - values[0];
  const slack = span / 5;
  return (
    span > 0 &&
    values.every(
      (value, row) =>
        Math.abs(value - values[0] - (span * row) / (values.length - 1)) < slack && value >= (values[row - 1] ?? value),
    )
  );
}

/** NumPy and MATLAB mark a heading as a comment. Numbers in a comment keep the mark, so that they are not samples. */
function withoutCommentMark(line: string): string {
  return line.replace(/^\s*[#%]+ *(?=[a-z"])/i, '');
}

/** A column of quantities such as `0.5 V` would be passed over as text, and another column taken for the samples. */
function refuseUnitsInCells(tail: Rows): void {
  const hasUnit = (cell = ''): boolean => cell.length < MAX_CELL_LENGTH && WITH_UNIT.test(cell.trim());
  const index = tail[0]?.findIndex((_, column) => tail.every((row) => hasUnit(row[column]))) ?? -1;
  if (index < 0) return;
  const example = JSON.stringify(tail[0][index].trim());
  throw new InputError(`column ${index + 1} has a unit in each cell, as in ${example}. Put the unit in its heading`);
}

/** `head` is the start of the file, in whole lines. */
export function layoutOf(head: string): CsvLayout {
  const delimiter = delimiterOf(head);
  const rows = head.split('\n').map((line) => cellsOf(withoutCommentMark(line), delimiter));
  const tail = rows.filter((row) => !isBlank(row)).slice(-TAIL_ROWS);
  refuseUnitsInCells(tail);
  // A column with only some good numbers is kept, so that its bad ones are reported rather than dropped.
  const holdsNumbers = (index: number): boolean =>
    tail.some((row) => complexIn(row[index])) &&
    2 * tail.filter((row) => /\d/.test(row[index] ?? '')).length > tail.length;
  const indices = [...Array(Math.max(0, ...tail.map((row) => row.length))).keys()].filter(holdsNumbers);
  const isData = (row: readonly string[]): boolean => indices.every((index) => complexIn(row[index]));
  const isHeading = (row: readonly string[]): boolean =>
    !isBlank(row) && !indices.some((index) => complexIn(row[index]));
  // A title can be a number too, but then a heading follows it.
  const skipped = rows.findIndex((row, line) => isData(row) && !rows.slice(line + 1, line + 3).some(isHeading));
  if (indices.length === 0 || skipped < 0) throw new InputError('it has no columns of numbers');

  if (indices.length > MAX_COLUMNS) throw new InputError(`it has ${indices.length} columns. ${ONE_PER_ROW}`);
  const titles = rows.slice(0, skipped).filter((row) => !isBlank(row));
  const data = rows.slice(skipped);
  const columns = indices.map((index) => ({
    index,
    headings: titles.slice(-2).map((row) => row[index]?.trim() ?? ''),
    complex: data.some((row) => /\d[ij]\)?\s*$/i.test(row[index] ?? '')),
  }));
  const rising = columns.length > 1 ? columns.filter(({ index }) => risesEvenly(data, index)) : [];
  const isTime = ({ headings, index }: Column): boolean =>
    headings.some(isTimeName) && (columns.length > 1 || risesEvenly(data, index));
  const time = columns.find(isTime) ?? rising.at(-1);
  // Older Tektronix files keep their settings beside the first samples.
  const settings = [...titles, ...data.slice(0, 20).map((row) => row.slice(0, indices[0]))];
  const intervalS = settingIn(settings, isIntervalName);
  return {
    delimiter,
    skipped,
    time,
    values: columns.filter((column) => column !== time && !rising.includes(column)),
    timeUnitS: time?.headings.map(unitScaleIn).findLast((scale) => scale !== undefined),
    sampleRateHz: settingIn(settings, isRateName) ?? (intervalS && roundRate(1 / intervalS, 1e-7)),
    centerHz: settingIn(settings, isCenterName),
  };
}
