import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sweepOf } from '../../../src/analysis/evaluation/cases.js';
import { classNamesOf } from '../../../src/analysis/evaluation/claims.js';
import { evaluate } from '../../../src/analysis/evaluation/evaluate.js';
import { labelledSetOf, readPredictions } from '../../../src/analysis/evaluation/labelled.js';
import { outcomeOf } from '../../../src/analysis/evaluation/outcome.js';
import { evaluationPage } from '../../../src/analysis/evaluation/report.js';
import { showRatio } from '../../../src/analysis/evaluation/tables.js';
import { compileOrThrow } from '../../../src/compiler/compile.js';
import { selectDataset } from '../../../src/compiler/select.js';
import { readLabelArray } from '../../../src/io/label-arrays.js';
import { drawExample } from '../../../src/synth/example.js';
import { FIXTURES, FS, saved } from '../../io/samples.js';

const SPEC =
  'dataset d { length 1500 count 9 seed 5 snr 0 pw 8..10 class up { FM LFM cf 10..20 B 2..9 } class quiet { noise } }';
const dataset = selectDataset(compileOrThrow(SPEC));
const ROWS = join(FIXTURES, 'rows.npy');

async function scored(labels, predictions, { classes, ...options } = {}) {
  const path = saved({ [labels[0] === '{' ? 'labels.jsonl' : 'labels.csv']: labels, 'theirs.csv': predictions });
  const classNames = classNamesOf(classes);
  const set = await labelledSetOf(ROWS, {
    labels: path,
    classNames,
    readOptions: { sampleRateHz: FS },
    warn: () => {},
    ...options,
  });
  const theirs = await readPredictions(join(dirname(path), 'theirs.csv'), classNames);
  return evaluate(set, { models: [], predictions: [theirs], jobs: 1 });
}

describe('a sweep', () => {
  test("draws pulses that are neither the spec's own nor another point's", async () => {
    const set = sweepOf(dataset, { pointsDb: [-10, 0], count: 1, seed: dataset.seed });
    const seeds = [dataset.seed, (await set.caseAt(0)).seed, (await set.caseAt(1)).seed];
    expect(new Set(seeds.map((seed) => drawExample(dataset, 0, { seed }).pulses[0].pulse.parts[0].cf)).size).toBe(3);
  });

  test('counts misses and false alarms, and errors that sit near the bound', async () => {
    const { models } = await evaluate(sweepOf(dataset, { pointsDb: [-40, 10], count: 20 }), {
      models: ['none'],
      jobs: 1,
    });
    const [buried, clear] = models[0].points;
    expect(buried).toMatchObject({
      snr: -40,
      type: { count: 0, of: 10 },
      values: { B: { estimates: 0, missing: 10, mse: null } },
    });
    expect(buried.classes.up.mistakenFor).toEqual({ '(no pulse)': 10 });
    expect(clear).toMatchObject({ type: { count: 10, of: 10 }, falseAlarms: { count: 0, of: 10 } });
    expect(Math.abs(Math.log10(clear.values.B.mse / clear.values.B.bound))).toBeLessThan(1);
  });

  test('holds a detector beside an energy detector with as many false alarms', async () => {
    const { models } = await evaluate(sweepOf(dataset, { pointsDb: [10], count: 16 }), {
      models: ['detector'],
      jobs: 1,
    });
    expect(models.map(({ name }) => name)).toEqual(['detector', 'energy detector']);
    expect(models[1].points[0].falseAlarms).toEqual(models[0].points[0].falseAlarms);
    for (const { points } of models) expect(points[0].detected).toEqual({ count: 8, of: 8 });
  });
});

describe("other people's labels and predictions", () => {
  test('sentences: an outlier is in the MSE, and what is no sentence is a miss', async () => {
    const labels = `My labels\n\nSentence;SNR (dB)\n${'FM LFM cf 0.4 B 0.2;0,5\n'.repeat(3)}`;
    const { models } = await scored(labels, 'index,text\n2,FM LFM cf 0.4 B 0.2\n0,FM Sin cf 0.4 B 2.2 T 9\n1,FM B B\n');
    const [point] = models[0].points;
    expect(point).toMatchObject({ snr: 0, type: { count: 1, of: 3 }, values: { B: { estimates: 2, missing: 1 } } });
    expect(point.values.B.mse).toBeCloseTo(2e12, -3);
    expect(point.classes.LFM.mistakenFor).toEqual({ Sin: 1, '(unknown)': 1 });
  });

  test('class numbers, named by --classes', async () => {
    const labels = '{"label": 1, "B": 5}\n{"label": 0}\n{"label": 2}\n';
    const { models } = await scored(labels, 'class,B\nlfm,8\n0,\nchirp,\n', { classes: 'Barker,LFM,noise' });
    expect(models[0].points[0]).toMatchObject({
      snr: null,
      type: { count: 2, of: 2 },
      falseAlarms: { count: 1, of: 1 },
      values: { B: { mse: 9 } },
    });
  });

  test.each([
    ['class\nLFM\nLFM\n', 'class\nLFM\n', /3 examples.* 2 labels/],
    ['class\n7\n8\n9\n', 'class\nLFM\n', /7, 8, 9.*--classes/],
    ['text\nFM CW cf 0\nFM nonsense\nFM CW cf 0\n', 'class\nLFM\n', /labels.csv:3: "FM nonsense"/],
    ['class\nLFM\nLFM\nLFM\n', 'index,class\n70,LFM\n', /answers no example/],
    ['name\nLFM\n', 'class\nLFM\n', /needs a header/],
  ])('case %# is refused', async (labels, predictions, message) => {
    await expect(scored(labels, predictions)).rejects.toThrow(message);
  });

  test.each([
    ['rows.h5', 'Y', [0, 1, 2]],
    ['rows.h5', 'labels.index', [0, 0, 0]],
    ['rows.npy', `${join(FIXTURES, 'rows-compressed.npz')}:y`, [0, 1, 2]],
  ])('%s takes labels from the array %s', async (name, source, expected) => {
    expect(await readLabelArray(source, join(FIXTURES, name), 3)).toEqual(expected);
  });

  test('their names stay text in the report', async () => {
    const page = await evaluationPage(await scored('class,snr\nLFM,0\n<img src=x>,0\nCW,2\n', 'class\nLFM\nCW\nCW\n'));
    expect(page).toContain('paper: Sig2text');
    expect(page).toContain('img src');
    expect(page).not.toContain('<img');
  });
});

test('one pulse that is reported as two is wrong', () => {
  const claim = { parts: [{ type: 'CW', cf: 0, sweep: 'up' }], values: { pw: 1e-5 } };
  const truth = { className: 'cw', pulses: [claim], isCounted: true };
  expect(outcomeOf(truth, [claim])).toMatchObject({ right: true, calledAs: 'cw' });
  expect(outcomeOf(truth, [claim, claim])).toMatchObject({ right: false, calledAs: '(several)' });
});

test('a share is never rounded up to 100%', () => {
  expect([999_999, 1_000_000].map((count) => showRatio({ count, of: 1_000_000 }))).toEqual(['99.99%', '100%']);
});
