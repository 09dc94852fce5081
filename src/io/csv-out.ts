/** CSV that is safe to open in a spreadsheet: text that would run as a formula is marked as text. */
import { stringify } from 'csv-stringify/sync';
import { writeAtomic } from './atomic.js';

export type CsvCell = string | number | boolean | null | undefined;

/** What makes a spreadsheet evaluate a cell, full-width forms included, even after leading space. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

function safeCell(cell: CsvCell): string {
  if (typeof cell === 'string') return FORMULA.test(cell) ? `'${cell}` : cell;
  return cell === null || cell === undefined || Number.isNaN(cell) ? '' : String(cell);
}

/** One line, with its newline. Pass numbers as numbers, so that negative ones stay numbers. */
export function csvLine(cells: readonly CsvCell[]): string {
  // In many countries a spreadsheet splits at semicolons, which would start a new cell inside unquoted text.
  return stringify([cells.map(safeCell)], { quoted_match: /[;\t\r]/ });
}

export function writeCsv(
  path: string,
  header: readonly string[],
  rows: Iterable<readonly CsvCell[]> | AsyncIterable<readonly CsvCell[]>,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    yield csvLine(header);
    for await (const row of rows) yield csvLine(row);
  }
  return writeAtomic(path, lines());
}
