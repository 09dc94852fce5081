/** Checks that a device gives the CPU's losses and gradients, for every kind of network: `tsx .ci/devices.ts DEVICE`. */
import assert from 'node:assert/strict';
import { headsTask } from '../src/model/baselines/networks.js';
import { sig2textTask } from '../src/model/networks/sig2text.js';
import type { Task } from '../src/model/task.js';
import type { DeviceName } from '../src/model/training/choices.js';
import { openDevice } from '../src/model/training/devices.js';
import { layoutOf, randomWeights, valuesIn } from '../src/model/training/layout.js';
import { type Batch, freshState, Learner } from '../src/model/training/learner.js';
import { RECIPE, randomBatch, recurrentCase, relativeError, TINY, TINY_PAPER } from '../test/model/tiny.js';

const TOLERANCE = 1e-3;
const STEPS = 3;
/** Large enough that a GPU's long sums are cut into parts. */
const BATCH_SIZE = 16;

async function learnOn(name: DeviceName, task: Task, batch: Batch, batchSize: number) {
  const layout = await layoutOf(task);
  const recipe = { ...RECIPE, optimiser: 'muon', batchSize, clipNorm: 1 } as const;
  const learner = await Learner.open(
    await openDevice(name, 1),
    task,
    layout,
    recipe,
    freshState(randomWeights(layout, 1)),
  );
  await learner.learn(batch, RECIPE.rate, 0);
  // After the first step, the momentum is in proportion to the gradient.
  const gradient = (await learner.read()).momentum.slice();
  for (let step = 1; step < STEPS; step++) await learner.learn(batch, RECIPE.rate, step);
  const losses = [...(await learner.readMetrics()), await learner.validate([batch], batchSize)].map(({ loss }) => loss);
  await learner.release();
  return { losses, gradients: layout.slots.map((slot) => valuesIn(gradient, slot)) };
}

const device = process.argv[2] as DeviceName;
const recurrent = recurrentCase();
const cases: Record<string, [Task, Batch, number]> = {
  default: [sig2textTask(TINY), await randomBatch(TINY, BATCH_SIZE), BATCH_SIZE],
  paper: [sig2textTask(TINY_PAPER), await randomBatch(TINY_PAPER, BATCH_SIZE), BATCH_SIZE],
  jmrpe: [headsTask(recurrent.model), recurrent.batch, RECIPE.batchSize],
};
for (const [network, work] of Object.entries(cases)) {
  const [expected, actual] = [await learnOn('cpu', ...work), await learnOn(device, ...work)];
  const lossError = relativeError(actual.losses, expected.losses);
  const gradientError = Math.max(
    ...actual.gradients.map((part, slot) => relativeError(part, expected.gradients[slot])),
  );
  console.log(
    `${device}, ${network}: losses differ by ${lossError.toExponential(1)}, gradients by ${gradientError.toExponential(1)}`,
  );
  assert(lossError < TOLERANCE && gradientError < TOLERANCE, `${device} disagrees with the CPU`);
}
