/**
 * Trains each network for the same small CPU budget, for the comparison in docs/training.md. It takes about half an
 * hour, so it is no part of `npm run bench`: `npx tsx bench/short-runs.ts FOLDER [CPU_SECONDS]`, after a build.
 */
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type TrainOptions, train } from '../src/dataset/training/train.js';
import { RECORD_FILE } from '../src/model/folder.js';
import { cpuSecondsOf } from './measure.js';

const [folder, budgetS = '180'] = process.argv.slice(2);
/** Steps that pass while the examples in hand are used up and the code warms, and then steps that are timed. */
const WARM_UP_STEPS = 2;
const TIMED_STEPS = 3;
const HELD_OUT = 64;

const RUNS: Record<string, [spec: string, options: Partial<TrainOptions>]> = {
  default: ['std/sig2text', { preset: 'default' }],
  unzoomed: ['std/sig2text', { preset: 'unzoomed' }],
  mtvit: ['std/sig2text', { preset: 'mtvit' }],
  jmrpe: ['std/sig2text', { preset: 'jmrpe' }],
  paper: ['std/sig2text', { preset: 'paper' }],
  'paper-hybrids': ['std/sig2text-hybrids', { from: join(folder, 'paper') }],
  'default-hybrids': ['std/sig2text-hybrids', { from: join(folder, 'default'), rate: 2e-3 }],
  'scratch-hybrids': ['std/sig2text-hybrids', { preset: 'default' }],
};

/** A run by steps gives the same weights on a busy machine as on a quiet one, so the budget is turned into steps. */
async function stepsWithinBudget(spec: string, options: TrainOptions): Promise<number> {
  const stampsS: number[] = [];
  const onEvent: TrainOptions['onEvent'] = ({ type }) => {
    const { user, system } = process.cpuUsage();
    if (type === 'step') stampsS.push((user + system) / 1e6);
  };
  await train(spec, { ...options, steps: WARM_UP_STEPS + TIMED_STEPS, heldOut: 1, onEvent });
  rmSync(options.output, { recursive: true });
  return Math.round((Number(budgetS) * TIMED_STEPS) / (stampsS[stampsS.length - 1] - stampsS[WARM_UP_STEPS - 1]));
}

for (const [name, [spec, changes]] of Object.entries(RUNS)) {
  const options = { ...changes, output: join(folder, name), jobs: 1, heldOut: HELD_OUT };
  if (existsSync(join(options.output, RECORD_FILE))) continue;
  const steps = await stepsWithinBudget(spec, options);
  const seconds = await cpuSecondsOf(() => train(spec, { ...options, steps }));
  console.log(`${name}: ${steps} steps in ${seconds.toFixed(0)} CPU seconds`);
}
