/** Trains any task: the loop of steps, with validation, checkpoints and the finished model folder. */
import { join } from 'node:path';
import { InputError } from '../../compiler/errors.js';
import { writePicture } from '../../io/picture.js';
import { defaultJobs } from '../../io/workers.js';
import type { ModelDescription } from '../folder.js';
import { mapValues, type Task } from '../task.js';
import { checkSizes, type ExampleSource, openBatches, validationBatchSize } from './batches.js';
import {
  claimFolder,
  hasCheckpoint,
  type RunState,
  removeCheckpoint,
  saveCheckpoint,
  type Validation,
} from './checkpoint.js';
import type { DeviceName } from './choices.js';
import { trainingCurves } from './curves.js';
import { openDevice } from './devices.js';
import { borrowedWeights, layoutOf, randomWeights } from './layout.js';
import { freshState, Learner, type Metrics } from './learner.js';
import { type Recipe, rateAt, shareDone } from './recipe.js';
import { saveModel } from './save-model.js';

export type TrainingEvent =
  | {
      readonly type: 'start';
      readonly device: string;
      readonly weightCount: number;
      readonly recipe: Recipe;
      readonly run: RunState;
    }
  | { readonly type: 'step'; readonly run: RunState }
  | { readonly type: 'validation'; readonly result: Validation };

/** What does not change a run's result. */
export interface RunOptions {
  readonly device?: DeviceName;
  /** How many cores to use. */
  readonly jobs?: number;
  /** Whether a finished model, or another run's checkpoint, in the folder may be replaced. */
  readonly force?: boolean;
  readonly checkpointEveryS?: number;
  readonly onEvent?: (event: TrainingEvent) => void;
}

export interface TaskRun<Description extends ModelDescription> extends RunOptions {
  readonly task: Task;
  readonly examples: ExampleSource;
  readonly recipe: Recipe;
  /** Gets the model, its curves and, until the run ends, a checkpoint. A run resumes from one that it finds there. */
  readonly folder: string;
  /** Goes into model.json. */
  readonly description: Description;
  /** Weights to start from, by name. */
  readonly from?: ReadonlyMap<string, Float32Array>;
}

const VALIDATIONS_IN_A_RUN = 20;
/** So that a short run spends its time on learning. */
const FEWEST_STEPS_BETWEEN_VALIDATIONS = 100;
const CHECKPOINT_EVERY_S = 60;
/** The training metrics that are shown are a mean over about this many steps. */
const RECENT_STEPS = 30;
/** On the CPU, making an example takes at most about this share of the time that it takes in all. */
const SYNTHESIS_SHARE = 0.5;

function isValidationDue(recipe: Recipe, run: RunState): boolean {
  const share = shareDone(recipe, run);
  if (share === 1) return true;
  if (recipe.earlyStop) return run.step % recipe.earlyStop.everySteps === 0;
  const last = run.history.at(-1) ?? { step: 0, elapsedS: 0 };
  if (run.step - last.step < FEWEST_STEPS_BETWEEN_VALIDATIONS) return false;
  const before = shareDone(recipe, last);
  return Math.floor(share * VALIDATIONS_IN_A_RUN) > Math.floor(before * VALIDATIONS_IN_A_RUN);
}

/** The validation whose weights the folder holds: the best where the recipe stops early, and otherwise the last. */
function keptValidation(recipe: Recipe, history: readonly Validation[]): Validation {
  return history.reduce((best, next) =>
    recipe.earlyStop && best.validation.loss <= next.validation.loss ? best : next,
  );
}

function isOver(recipe: Recipe, run: RunState): boolean {
  if (shareDone(recipe, run) === 1) return true;
  if (!recipe.earlyStop || run.history.length === 0) return false;
  const { everySteps, patience } = recipe.earlyStop;
  return run.step - keptValidation(recipe, run.history).step >= patience * everySteps;
}

function requireFinite(metrics: Metrics, step: number, folder: string): void {
  const broken = Object.keys(metrics).find((name) => !Number.isFinite(metrics[name]));
  if (broken === undefined) return;
  const kept = hasCheckpoint(folder) ? `The last good checkpoint is kept in ${folder}. ` : '';
  throw new InputError(
    `training stopped at step ${step}: ${broken} is ${metrics[broken]}. ${kept}` +
      'Try a lower learning rate, and check the examples for NaN.',
  );
}

/** Gives the validation of the weights that it saved. */
export async function trainTask<Description extends ModelDescription>(job: TaskRun<Description>): Promise<Validation> {
  const { task, recipe, folder, description, device: deviceName = 'cpu', jobs = defaultJobs(), onEvent } = job;
  if (recipe.steps === undefined && recipe.minutes === undefined) throw new Error('A recipe needs steps or minutes');
  checkSizes(task.inputs, recipe);
  const device = await openDevice(deviceName, jobs);
  const layout = await layoutOf(task);
  const identity = { ...(description as ModelDescription), ...recipe };
  const start = (await claimFolder(folder, identity, layout.size, job.force)) ?? {
    run: { step: 0, elapsedS: 0, recent: {}, history: [] },
    state: freshState(job.from ? borrowedWeights(layout, job.from) : randomWeights(layout, recipe.seed)),
  };
  let run: RunState = start.run;
  onEvent?.({ type: 'start', device: device.description, weightCount: layout.size, recipe, run });

  const learner = await Learner.open(device, task, layout, recipe, start.state);
  const makers = Math.max(1, deviceName === 'cpu' ? Math.floor(jobs * SYNTHESIS_SHARE) : jobs - 1);
  const batches = await openBatches(job.examples, task.inputs, recipe, { firstStep: run.step, jobs: makers });
  const startS = performance.now() / 1000 - run.elapsedS;
  let checkpointS = run.elapsedS;

  async function learn(): Promise<void> {
    await learner.learn(await batches.at(run.step), rateAt(recipe, run), run.step);
    run = { ...run, step: run.step + 1, elapsedS: performance.now() / 1000 - startS };
  }

  async function report(): Promise<void> {
    const unread = await learner.readMetrics();
    for (const [index, metrics] of unread.entries()) {
      const step = run.step - unread.length + index + 1;
      requireFinite(metrics, step, folder);
      const share = 1 / Math.min(step, RECENT_STEPS);
      const recent = mapValues(metrics, (value, name) => share * value + (1 - share) * (run.recent[name] ?? 0));
      run = { ...run, recent };
      onEvent?.({ type: 'step', run: { ...run, step } });
    }
  }

  async function validate(): Promise<void> {
    const { step, elapsedS, recent } = run;
    const validation = await learner.validate(batches.heldOut, validationBatchSize(recipe));
    requireFinite(validation, step, folder);
    const result = { step, elapsedS, training: recent, validation };
    run = { ...run, history: [...run.history, result] };
    onEvent?.({ type: 'validation', result });
  }

  async function save(): Promise<void> {
    const state = await learner.read();
    // A step reports the loss before its update, so weights that it has just broken have not shown yet.
    requireFinite({ 'the sum of the weights': state.weights.reduce((sum, value) => sum + value) }, run.step, folder);
    await saveCheckpoint(folder, identity, run, state);
    checkpointS = run.elapsedS;
    await publish(state.weights);
  }

  /** Writes the model and its curves, if these weights have just been validated. */
  async function publish(weights: Float32Array): Promise<void> {
    if (run.history.at(-1)?.step !== run.step) return;
    await writePicture(join(folder, 'curves.svg'), trainingCurves(run.history, recipe.batchSize));
    const { step, elapsedS, validation } = keptValidation(recipe, run.history);
    if (step !== run.step) return;
    const training = { recipe, device: device.description, steps: step, seconds: Math.round(elapsedS) };
    await saveModel(folder, { task, layout, weights }, { ...description, training, scores: validation });
  }

  try {
    // The run may have been killed between its checkpoint and its model.
    await publish(start.state.weights);
    while (!isOver(recipe, run)) {
      await learn();
      const validates = isValidationDue(recipe, run);
      const saves = validates || run.elapsedS - checkpointS >= (job.checkpointEveryS ?? CHECKPOINT_EVERY_S);
      if (saves || run.step % device.stepsAhead === 0) await report();
      if (validates) await validate();
      if (saves) await save();
    }
    await removeCheckpoint(folder);
    return keptValidation(recipe, run.history);
  } finally {
    await batches.close();
    await learner.release();
  }
}
