/** Training on two cores, with examples made as it goes, beside the same network in PyTorch on ready-made tensors. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { train } from '../src/dataset/training/train.js';
import { PRESETS } from '../src/model/presets.js';
import type { Optimiser } from '../src/model/training/choices.js';
import type { TrainingEvent } from '../src/model/training/trainer.js';
import { runBaseline } from './measure.js';

const CORES = 2;
const WARM_UP_STEPS = 15;
const TIMED_STEPS = 40;
const { model, recipe } = PRESETS.default;

interface Rate {
  readonly perSecond: number;
  readonly perCpuSecond: number;
  readonly weightCount: number;
}

async function ours(optimiser: Optimiser): Promise<Rate> {
  const output = mkdtempSync(join(tmpdir(), 'sig2text-'));
  const stamps: { wallS: number; cpuS: number }[] = [];
  let weightCount = 0;
  const onEvent = (event: TrainingEvent): void => {
    if (event.type === 'start') weightCount = event.weightCount;
    const { user, system } = process.cpuUsage();
    if (event.type === 'step') stamps.push({ wallS: performance.now() / 1000, cpuS: (user + system) / 1e6 });
  };
  await train('std/sig2text', {
    output,
    optimiser,
    jobs: CORES,
    steps: WARM_UP_STEPS + TIMED_STEPS,
    heldOut: 1,
    onEvent,
  });
  rmSync(output, { recursive: true });
  const [first, last] = [stamps[WARM_UP_STEPS - 1], stamps[stamps.length - 1]];
  const examples = TIMED_STEPS * recipe.batchSize;
  return {
    perSecond: examples / (last.wallS - first.wallS),
    perCpuSecond: examples / (last.cpuS - first.cpuS),
    weightCount,
  };
}

if (model.kind !== 'sig2text') throw new Error('The default preset is a Sig2text network');
const theirs = runBaseline<Rate>(
  'default_network',
  JSON.stringify(model.architecture),
  recipe.batchSize,
  TIMED_STEPS,
  CORES,
);
const rates = {
  'PyTorch, AdamW': theirs,
  'sig2text, AdamW': await ours('adamw'),
  'sig2text, Muon': await ours('muon'),
};

console.log(
  `${theirs.weightCount} weights, batch ${recipe.batchSize}, ${CORES} cores. Examples a second, and a CPU second:`,
);
for (const [name, rate] of Object.entries(rates)) {
  if (rate.weightCount !== theirs.weightCount) throw new Error('The baseline is not the same network');
  const cells = (['perSecond', 'perCpuSecond'] as const).map(
    (key) => `${rate[key].toFixed(0).padStart(6)} (${(rate[key] / theirs[key]).toFixed(2)}×)`,
  );
  console.log(`${name.padEnd(18)}${cells.join('')}`);
}
