/** A model's results as tables of text, for the terminal and the report alike. Each column is an SNR. */
import { PARAMETERS } from '../../../grammar/parameters.js';
import type { ValueName } from './outcome.js';
import { inPaperUnits, paperUnitOf } from './paper.js';
import { type ModelScore, type PointScore, type Ratio, shareOf } from './result.js';

/** The first row is the header. */
export type Table = readonly (readonly string[])[];

const BLANK = '–';

/** Rounded, but never to 0% or 100% unless it is so. */
export function showRatio(ratio: Ratio | undefined): string {
  if (!ratio?.of) return BLANK;
  if (ratio.count % ratio.of === 0) return `${100 * shareOf(ratio)}%`;
  return `${Math.max(0.01, Math.min(99.99, 100 * shareOf(ratio))).toFixed(2)}%`;
}

export function showSquared(value: number): string {
  if (Number.isNaN(value)) return BLANK;
  return value === 0 ? '0' : value.toExponential(1);
}

export function showPoint({ snr }: Pick<PointScore, 'snr'>): string {
  return snr === null ? 'no SNR' : `${snr} dB`;
}

export function squaredLabel(name: ValueName): string {
  const { unit } = paperUnitOf(name);
  return unit ? `${name} (${unit}²)` : name;
}

export function valueNamesOf(models: readonly ModelScore[]): ValueName[] {
  const names = [...Object.keys(PARAMETERS), 'pw'] as ValueName[];
  return names.filter((name) => models.some(({ points }) => points.some(({ values }) => values[name]?.estimates)));
}

export function classNamesIn({ points }: ModelScore): string[] {
  return [...new Set(points.flatMap(({ classes }) => Object.keys(classes)))];
}

type Row = readonly [label: string, cell: (point: PointScore) => string];

/** Rows with nothing to show are left out. */
function tableOf(corner: string, { points }: ModelScore, rows: readonly Row[]): Table {
  const filled = rows.map(([label, cell]) => [label, ...points.map(cell)]);
  return [[corner, ...points.map(showPoint)], ...filled.filter((row) => row.slice(1).some((cell) => cell !== BLANK))];
}

export function summaryTable(model: ModelScore): Table {
  const naming: Row[] = [
    ['type right', ({ type }) => showRatio(type)],
    ['form exact', ({ exact }) => showRatio(exact)],
    ['integers exact', ({ integers }) => showRatio(integers)],
    ['codes exact', ({ codes }) => showRatio(codes)],
    ['within 2 sigma', ({ within2Sigma }) => showRatio(within2Sigma)],
  ];
  return tableOf(model.name, model, [
    ['examples', ({ detected, falseAlarms }) => String(detected.of + falseAlarms.of)],
    ['detected', ({ detected }) => showRatio(detected)],
    ['false alarms', ({ falseAlarms }) => showRatio(falseAlarms)],
    ...(model.kind === 'detector' ? [] : naming),
  ]);
}

/** The count of pulses that gave no estimate follows in brackets. */
export function errorTable(model: ModelScore): Table {
  const rowOf = (name: ValueName): Row => [
    squaredLabel(name),
    ({ values }) =>
      showSquared(inPaperUnits(name, values[name]?.mse)) + (values[name]?.missing ? ` [${values[name].missing}]` : ''),
  ];
  return tableOf('MSE [no estimate]', model, valueNamesOf([model]).map(rowOf));
}

export function coverageTable(model: ModelScore): Table {
  const rows = valueNamesOf([model]).map((name): Row => [name, ({ values }) => showRatio(values[name]?.within2Sigma)]);
  return tableOf('within 2 sigma', model, rows);
}

export function classTable(model: ModelScore): Table {
  const rows = classNamesIn(model).map((name): Row => [name, ({ classes }) => showRatio(classes[name]?.right)]);
  return tableOf('right, by class', model, rows);
}
