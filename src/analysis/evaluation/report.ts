/** An evaluation as one self-contained HTML page. */
import { extremesOf } from '../../dsp/statistics.js';
import { confusionMatrix } from '../../plot/confusion-matrix.js';
import type { Figure } from '../../plot/figure.js';
import { lineChart, type Series } from '../../plot/line-chart.js';
import { type Content, html } from '../../plot/markup.js';
import { htmlPage, table } from '../../plot/page.js';
import type { ValueName } from './outcome.js';
import { inPaperUnits, PAPER_MODELS, type PaperModel } from './paper.js';
import { type Evaluation, type ModelScore, type PointScore, type Ratio, shareOf } from './result.js';
import {
  classNamesIn,
  classTable,
  coverageTable,
  errorTable,
  showPoint,
  squaredLabel,
  summaryTable,
  type Table,
  valueNamesOf,
} from './tables.js';

const SNR_AXIS = { label: 'SNR', unit: 'dB' };
const STYLE = 'td,th{white-space:nowrap}.wide{overflow-x:auto;margin-right:28px}summary{cursor:pointer;margin:6px 0}';

function curve(name: string, points: readonly PointScore[], pick: (point: PointScore) => number): Series {
  const known = points.filter(({ snr }) => snr !== null);
  return { name, x: known.map(({ snr }) => snr as number), y: known.map(pick), style: 'dotted' };
}

function hasData({ y }: Series): boolean {
  return Array.from(y).some(Number.isFinite);
}

function paperSeries(figuresOf: (model: PaperModel) => readonly (readonly [number, number])[]): Series[] {
  return PAPER_MODELS.map((model) => {
    const figures = figuresOf(model);
    return { name: `paper: ${model.name}`, x: figures.map(([x]) => x), y: figures.map(([, y]) => y), style: 'points' };
  });
}

function shareChart(
  title: string,
  models: readonly ModelScore[],
  ratioOf: (point: PointScore) => Ratio,
  extra: Series[] = [],
): Figure | undefined {
  const series = models.map(({ name, points }) => curve(name, points, (point) => 100 * shareOf(ratioOf(point))));
  if (!series.some(hasData)) return undefined;
  const all = [...series, ...extra];
  const [lowest] = extremesOf(all.flatMap(({ y }) => Array.from(y).filter(Number.isFinite)));
  const floor = Math.min(90, 10 * Math.floor(lowest / 10));
  const margin = (100 - floor) / 25;
  return lineChart({
    title,
    x: SNR_AXIS,
    y: { label: 'share', unit: '%', range: [floor - margin, 100 + margin] },
    series: all,
  });
}

/** An MSE of 0 has no place on a logarithmic axis, so it leaves a gap. */
function errorChart(name: ValueName, models: readonly ModelScore[]): Figure | undefined {
  const of = (key: 'mse' | 'bound') => (point: PointScore) =>
    inPaperUnits(name, point.values[name]?.[key] || undefined);
  const measured = models.map((model) => curve(model.name, model.points, of('mse')));
  if (!measured.some(hasData)) return undefined;
  const paper = paperSeries(({ mse }) => (mse[name] ? [[0, mse[name]]] : []));
  const bound: Series = { ...curve('Cramér-Rao bound', models[0].points, of('bound')), style: 'dashed' };
  const series = [...measured, ...paper, bound].map((one, colour) => ({ ...one, colour })).filter(hasData);
  return lineChart({ title: squaredLabel(name), x: SNR_AXIS, y: { label: 'MSE', log: true }, series });
}

function confusionOf(model: ModelScore, points: readonly PointScore[], title: string): Figure {
  const labels = classNamesIn(model);
  const columnOf = (answer: string, own: string): string =>
    labels.find((label) => label !== own && label.toLowerCase() === answer.toLowerCase()) ??
    (answer === own ? `other ${answer}` : answer);
  const rows = labels.map((label) => {
    const row = new Map<string, number>();
    const add = (column: string, count: number): unknown => row.set(column, (row.get(column) ?? 0) + count);
    for (const { classes } of points) {
      add(label, classes[label]?.right.count ?? 0);
      for (const [answer, count] of Object.entries(classes[label]?.mistakenFor ?? {}))
        add(columnOf(answer, label), count);
    }
    return row;
  });
  const answers = [
    ...new Set([
      ...labels,
      ...rows
        .flatMap((row) => [...row.keys()])
        .sort()
        .reverse(),
    ]),
  ];
  return confusionMatrix({
    title,
    labels,
    answers,
    counts: rows.map((row) => answers.map((answer) => row.get(answer) ?? 0)),
  });
}

function tableMarkup([header, ...rows]: Table): Content {
  return rows.length > 0 && html`<div class="wide">${table(header, rows)}</div>`;
}

function mistakesAt(model: ModelScore, point: PointScore): Content {
  const wrong = point.type.of - point.type.count + point.falseAlarms.count;
  const rows = point.mistakes.map(({ index, truth, answer }) => [String(index), truth, answer]);
  return (
    wrong > 0 &&
    html`<details><summary>${showPoint(point)}: ${wrong} wrong</summary>${confusionOf(model, [point], showPoint(point))}
${tableMarkup([['example', 'truth', 'answer'], ...rows])}</details>`
  );
}

function modelSection(model: ModelScore): Content {
  const tables = [summaryTable, errorTable, coverageTable, classTable].map((tableOf) => tableMarkup(tableOf(model)));
  const radarClasses = classNamesIn(model).filter((name) =>
    model.points.some(({ classes }) => classes[name]?.hasRadar),
  );
  const detectionOf = (name: string): Series =>
    curve(name, model.points, ({ classes }) => (100 * classes[name]?.found) / classes[name]?.right.of);
  const detail =
    model.kind === 'detector'
      ? lineChart({
          title: 'Probability of detection, by class',
          x: SNR_AXIS,
          y: { label: 'share', unit: '%' },
          series: radarClasses.map(detectionOf),
        })
      : [
          confusionOf(model, model.points, 'Confusion over every SNR'),
          model.points.map((point) => mistakesAt(model, point)),
        ];
  return html`<h2>${model.name}</h2><div class="row">${tables}</div>${detail}`;
}

export function evaluationPage({ dataset, seed, models }: Evaluation): Promise<string> {
  const namers = models.filter(({ kind }) => kind !== 'detector');
  const paperAccuracy = paperSeries(({ accuracy }) => accuracy.map(([snrDb, share]) => [snrDb, 100 * share]));
  const finders = models.filter(({ single }) => !single);
  const waveformNames = new Set(
    finders.flatMap(({ points }) => points.flatMap(({ waveforms }) => Object.keys(waveforms))),
  );
  const shares = [
    shareChart('Type right', namers, ({ type }) => type, paperAccuracy),
    shareChart('Probability of detection', finders, ({ detected }) => detected),
    ...[...waveformNames]
      .sort()
      .map((name) =>
        shareChart(
          `Probability of detection: ${name}`,
          finders,
          ({ waveforms }) => waveforms[name] ?? { count: 0, of: 0 },
        ),
      ),
    shareChart('False alarms', models, ({ falseAlarms }) => falseAlarms),
    shareChart('Integers exact', namers, ({ integers }) => integers),
    shareChart('Codes exact', namers, ({ codes }) => codes),
    shareChart('Truth within 2 sigma (ideally 95%)', namers, ({ within2Sigma }) => within2Sigma),
  ];
  const errors = valueNamesOf(namers).flatMap((name) => errorChart(name, namers) ?? []);
  const title = `Evaluation on ${dataset}`;
  const body = html`<h1>${title}</h1>
<p class="note">Seed ${seed}. SNR is the pulse's power over the noise's in the whole sampled band. A pulse that is missed,
unnamed or reported as several counts as wrong, and a twin of the truth counts as right.
${namers.length > 0 && "The paper's figures are for its own 13 classes (std/sig2text), so they are only a guide on any other set."}</p>
<h2>Accuracy</h2><div class="row">${shares}</div>
${
  errors.length > 0 &&
  html`<h2>Error</h2><p class="note">Mean squared error over every answer that has the value, outliers and wrong types included.
The tables count the pulses that gave no estimate. An error of exactly 0 is not drawn.</p><div class="row">${errors}</div>`
}
${models.map(modelSection)}`;
  return htmlPage({ title, body, style: STYLE });
}
