/** Diagnostics as code frames, for a terminal. */
import type { Diagnostic, Label, Span } from '../../grammar/diagnostic.js';

export interface Diagnosed {
  readonly path?: string;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

export type Role = Diagnostic['severity'] | 'strong' | 'faint';

export interface RenderOptions {
  readonly paint?: (role: Role, text: string) => string;
  readonly showPath?: (path: string) => string;
}

/** A longer line is cut to a window about the place in question. */
const MOST_COLUMNS = 120;
const LEAD_COLUMNS = 40;
const MOST_FIXES = 3;

class Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (const { index, 0: ending } of text.matchAll(/\r\n|\r|\n/g)) this.starts.push(index + ending.length);
  }

  /** The line that holds an offset, counted from 1, without its ending. */
  at(offset: number): Span & { readonly number: number } {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    let end = this.starts[low + 1] ?? this.text.length;
    while (end > this.starts[low] && /[\r\n]/.test(this.text[end - 1])) end--;
    return { number: low + 1, start: this.starts[low], end };
  }
}

/** The user's text must not reach the terminal as control codes. */
function harmless(text: string): string {
  return text.replaceAll('\t', ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

function widthOf(text: string): number {
  const wide = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
  return text.replace(/[\p{M}\p{Cf}]/gu, '').replace(wide, '  ').length;
}

function renderOne(diagnostic: Diagnostic, { path, text }: Diagnosed, lines: Lines, options: RenderOptions): string {
  const { paint = (_role, plain) => plain, showPath = (full) => full } = options;
  const { severity, message, labels = [], hint, fixes = [] } = diagnostic;
  const marks: Label[] = [{ start: diagnostic.start, end: diagnostic.end, text: '' }, ...labels];
  const numbers = [...new Set(marks.map(({ start }) => lines.at(start).number))].sort((a, b) => a - b);
  const gutter = (label = ''): string => paint('faint', `${label.padStart(String(numbers.at(-1)).length + 1)} │`);
  const own = lines.at(diagnostic.start);
  const place = `${path === undefined ? 'line ' : `${harmless(showPath(path))}:`}${own.number}:${diagnostic.start - own.start + 1}`;
  const rows = [
    `${paint(severity, severity)}: ${paint('strong', harmless(message))}`,
    `${gutter().replace('│', '┌─')} ${place}`,
  ];
  for (const number of numbers) {
    const here = marks.filter(({ start }) => lines.at(start).number === number);
    const line = lines.at(here[0].start);
    const from = line.end - line.start > MOST_COLUMNS ? Math.max(line.start, here[0].start - LEAD_COLUMNS) : line.start;
    const to = Math.min(line.end, from + MOST_COLUMNS);
    const lead = from > line.start ? '…' : '';
    rows.push(`${gutter(String(number))} ${lead}${harmless(text.slice(from, to))}${to < line.end ? '…' : ''}`);
    for (const mark of here.filter(({ start }) => start >= from && start <= to)) {
      const indent = ' '.repeat(widthOf(lead + text.slice(from, mark.start)));
      const width = Math.max(1, widthOf(text.slice(mark.start, Math.min(mark.end, to))));
      const underline = mark.text
        ? paint('faint', `${'-'.repeat(width)} ${mark.text}`)
        : paint(severity, '^'.repeat(width));
      rows.push(`${gutter()} ${indent}${underline}`);
    }
  }
  const note = gutter().replace('│', '=');
  if (hint) rows.push(`${note} ${harmless(hint)}`);
  for (const [index, { title }] of fixes.slice(0, MOST_FIXES).entries()) {
    rows.push(`${note} ${paint('hint', index === 0 ? 'fix:' : ' or:')} ${harmless(title.slice(0, MOST_COLUMNS))}`);
  }
  return `${rows.join('\n')}\n`;
}

/** Those of the given severities, with an empty line between each and the next. */
export function renderDiagnostics(
  files: readonly Diagnosed[],
  severities: readonly Diagnostic['severity'][] = ['error', 'warning'],
  options: RenderOptions = {},
): string {
  return files
    .flatMap((file) => {
      const shown = file.diagnostics.filter(({ severity }) => severities.includes(severity));
      const lines = new Lines(shown.length > 0 ? file.text : '');
      return shown.map((diagnostic) => renderOne(diagnostic, file, lines, options));
    })
    .join('\n');
}
