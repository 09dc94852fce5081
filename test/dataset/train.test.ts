import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPulses, trainingSetOf } from '../../src/dataset/training/pulses.js';
import { recipeOf, train } from '../../src/dataset/training/train.js';
import { wholeBox } from '../../src/dsp/find/box.js';
import { findBoxes } from '../../src/dsp/find/boxes.js';
import { DatasetFolder } from '../../src/io/dataset-folder.js';
import { partOf, targetsOf } from '../../src/model/baselines/heads.js';
import { PRESETS } from '../../src/model/presets.js';
import { loadProposer } from '../../src/model/proposer.js';
import { drawExample } from '../../src/synth/example.js';
import { scratchFolder, sig2text } from '../run-cli.js';

const SPEC = `dataset two {
  fs 100MHz  count 60  length 1024  snr 20  pw 5..8us
  split train 50%
  split test 50%
  class tone { FM CW cf 10..30 }
  class chirp { FM LFM cf 10..30 B 10..20 }
  class quiet { noise }
}`;

function workspace() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'two.radar'), SPEC);
  return { cwd, spec: join(cwd, 'two.radar'), run: (line) => sig2text(line.split(' '), { cwd }) };
}

test('a tiny model learns to tell two classes, and goes on from its weights on a built dataset', async () => {
  const { cwd, spec, run } = workspace();
  const first = run('train two.radar --preset tiny --steps 120 --batch-size 8 --rate 0.01 -o first');
  expect(first.stderr).toContain('on the CPU');
  expect(first.stdout).toMatch(/^first: 120 steps; held out: loss/);
  const record = JSON.parse(readFileSync(join(cwd, 'first/model.json'), 'utf8'));
  expect(record).toMatchObject({ version: 1, preset: 'tiny', spec: SPEC, frontEnd: { zoom: true } });

  const proposer = await loadProposer(join(cwd, 'first'));
  const pulseAt = openPulses((await trainingSetOf(spec)).source, 99);
  for (let index = 0; index < 6; index++) {
    const { capture, pulse } = await pulseAt(index);
    const [best] = await proposer.propose(capture, findBoxes(capture.samples)[0]);
    expect(best.pulse.parts[0].type).toBe(pulse.parts[0].type);
  }

  expect(run('dataset two.radar -o built').status).toBe(0);
  const options = { from: join(cwd, 'first'), output: join(cwd, 'second'), steps: 2 };
  expect((await train(join(cwd, 'built'), options)).validation.loss).toBeLessThan(1.5 * record.scores.loss);
  await expect(train(spec, { ...options, preset: 'paper' })).rejects.toThrow('trained with the preset tiny');

  const { source } = await trainingSetOf(join(cwd, 'built'));
  const folder = new DatasetFolder(join(cwd, 'built'));
  const labels = await Promise.all([...source.rows].map((row) => folder.label(row)));
  expect(labels).toHaveLength(20);
  expect(labels.every((label) => label.split === 'train' && label.class !== 'quiet')).toBe(true);
});

test("training never draws the spec's own examples, which are what eval scores", async () => {
  const { source } = await trainingSetOf('std/sig2text');
  for (const seed of [0, 1]) {
    const { pulse } = await openPulses(source, seed)(0);
    expect(pulse.pw).not.toBe(drawExample(source.datasets[0], 0).pulses[0].pulse.pw);
  }
});

test("the paper's recipe counts in epochs of its dataset", () => {
  const epoch = Math.ceil(497_000 / 128);
  expect(recipeOf(PRESETS.paper, {}, 500_000)).toMatchObject({
    optimiser: 'adamw',
    rate: 1e-3,
    heldOut: 3000,
    rateCuts: { everySteps: 20 * epoch, factor: 0.5 },
    earlyStop: { everySteps: epoch, patience: 10 },
  });
});

test.each(['paper', 'mtvit'])('the %s preset trains and loads', async (preset) => {
  const output = scratchFolder();
  const { validation } = await train('std/sig2text', { preset, output, steps: 1, batchSize: 1, heldOut: 1, jobs: 1 });
  expect(validation.loss).toBeGreaterThan(0);
  const { capture } = await openPulses((await trainingSetOf('std/sig2text')).source, 5)(0);
  const proposals = await (await loadProposer(output)).propose(capture, wholeBox(12_000));
  expect(proposals.length).toBeGreaterThan(0);
});

test("a baseline's targets read back as the pulse, for each class", async () => {
  const { model } = PRESETS.mtvit;
  const pulseAt = openPulses((await trainingSetOf('std/sig2text')).source, 5);
  for (let index = 0; index < 13; index++) {
    const { capture, pulse } = await pulseAt(index);
    const { type, values } = targetsOf(model, pulse, capture);
    const { Code: _, ...part } = partOf(model, model.types[type.indexOf(1)], values, capture);
    for (const [name, value] of Object.entries(part)) {
      expect(pulse.parts[0][name]).toEqual(typeof value === 'number' ? expect.closeTo(value, 6) : value);
    }
  }
});

test('a device that is not there is an error, and so is a spec with nothing to learn', () => {
  const { cwd, run } = workspace();
  expect(run('train two.radar --device cuda -o model')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--device cuda'),
  });
  writeFileSync(join(cwd, 'quiet.radar'), 'dataset quiet { count 9 length 64 class quiet { noise } }');
  expect(run('train quiet.radar -o model').stderr).toContain('quiet.radar has no pulses to train on');
});
