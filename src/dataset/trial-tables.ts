/** Tables of what was drawn, for test reports: a row for each emitter of a trial, or for each pulse. */
import { extname } from 'node:path';
import { PARAMETERS, type ParameterName } from '../../grammar/parameters.js';
import { printPulse } from '../compiler/print-pulse.js';
import type { Pulse } from '../compiler/pulse.js';
import type { CsvCell } from '../io/csv-out.js';
import type { RenderedPulse, Rendering } from '../synth/rendering.js';

const PARAMETER_NAMES = Object.keys(PARAMETERS) as ParameterName[];
const UNIT_SUFFIXES: Readonly<Record<string, string>> = { frequency: '_hz', time: '_s', angle: '_deg' };
/** Of the first part that has each. The sentence holds the rest. */
const PULSE_COLUMNS = [
  'type',
  'pw_s',
  ...PARAMETER_NAMES.map((name) => name + (UNIT_SUFFIXES[PARAMETERS[name].kind] ?? '')),
  'sweep',
  'snr_db',
];

export const PULSE_TABLE_HEADER = ['trial', 'emitter', 'name', 'burst', 'pulse', 'start_s', ...PULSE_COLUMNS, 'text'];
export const TRIAL_TABLE_HEADER = [
  ...['trial', 'file', 'name', 'start_s', 'bursts', 'pulses', 'pri_s', ...PULSE_COLUMNS],
  ...['text', 'fs_hz', 'center_hz', 'samples'],
];

/** A stagger is listed, and anything that varies more is given as a range. */
const MOST_VALUES_LISTED = 8;
/** An interval is a difference of two times, so its last digits are rounding. */
const INTERVAL_DIGITS = 9;

function cellsOf({ parts, pw }: Pulse, snrDb: number | undefined): CsvCell[] {
  const values = PARAMETER_NAMES.map((name) => {
    const value = parts.find((part) => part[name] !== undefined)?.[name];
    return typeof value === 'object' ? value.join(' ') : value;
  });
  return [parts.map(({ type }) => type).join('+'), pw, ...values, parts[0].sweep, snrDb];
}

export function* pulseRows(rendering: Rendering, trial: number): Generator<CsvCell[]> {
  for (const { emitter, name, burst, index, startS, pulse, snrDb } of rendering.pulses()) {
    yield [trial, emitter, name, burst, index, startS, ...cellsOf(pulse, snrDb), printPulse(pulse)];
  }
}

/** The values that one column takes over a train. */
class Spread {
  private readonly distinct = new Set<CsvCell>();
  private low = Infinity;
  private high = -Infinity;

  add(value: CsvCell): void {
    if (value === undefined) return;
    if (this.distinct.size <= MOST_VALUES_LISTED) this.distinct.add(value);
    if (typeof value !== 'number') return;
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
  }

  get cell(): CsvCell {
    const values = [...this.distinct];
    if (values.length <= 1) return values[0];
    if (values.length <= MOST_VALUES_LISTED) return values.join(' | ');
    return this.low <= this.high ? `${this.low}..${this.high}` : 'varies';
  }
}

class TrainSummary {
  private readonly columns = PULSE_COLUMNS.map(() => new Spread());
  private readonly intervals = new Spread();
  private previous: RenderedPulse | undefined;
  private pulses = 0;
  private bursts = 0;

  constructor(private readonly first: RenderedPulse) {}

  add(sent: RenderedPulse): void {
    const { previous } = this;
    if (previous?.burst !== sent.burst) this.bursts++;
    else if (previous.index === sent.index - 1) {
      this.intervals.add(Number((sent.startS - previous.startS).toPrecision(INTERVAL_DIGITS)));
    }
    for (const [column, cell] of cellsOf(sent.pulse, sent.snrDb).entries()) this.columns[column].add(cell);
    this.pulses++;
    this.previous = sent;
  }

  get cells(): CsvCell[] {
    const { name, startS, pulse } = this.first;
    const spreads = [this.intervals, ...this.columns].map(({ cell }) => cell);
    return [name, startS, this.bursts, this.pulses, ...spreads, printPulse(pulse)];
  }
}

/** A trial in which no pulse was sent still has a row. */
export function trialRows(rendering: Rendering, trial: number, file: string): CsvCell[][] {
  const trains = new Map<number, TrainSummary>();
  for (const sent of rendering.pulses()) {
    const train = trains.get(sent.emitter) ?? new TrainSummary(sent);
    trains.set(sent.emitter, train);
    train.add(sent);
  }
  const silent = ['', '', 0, 0, '', ...PULSE_COLUMNS.map(() => ''), ''];
  const rows = trains.size > 0 ? [...trains.values()].map(({ cells }) => cells) : [silent];
  return rows.map((cells) => [
    trial,
    file,
    ...cells,
    rendering.sampleRateHz,
    rendering.centerHz,
    rendering.sampleCount,
  ]);
}

/** For `out.ci16`, the trials are `out-000.ci16` and so on, and their table is `out.csv`. */
export function trialPaths(path: string, count: number): { readonly table: string; pathOf(trial: number): string } {
  const extension = extname(path);
  const stem = path.slice(0, path.length - extension.length);
  const digits = Math.max(3, String(count - 1).length);
  return { table: `${stem}.csv`, pathOf: (trial) => `${stem}-${String(trial).padStart(digits, '0')}${extension}` };
}
