/** Trains a pulse model: from a preset or from another model's weights, on a dataset spec or a built dataset. */
import { InputError, UsageError } from '../../compiler/errors.js';
import { headsTask } from '../../model/baselines/networks.js';
import { modelFolder, readRecord } from '../../model/folder.js';
import { sig2textTask } from '../../model/networks/sig2text.js';
import { PRESETS, type Preset, type PulseModel } from '../../model/presets.js';
import type { Validation } from '../../model/training/checkpoint.js';
import type { PresetName } from '../../model/training/choices.js';
import type { Recipe } from '../../model/training/recipe.js';
import { loadWeights } from '../../model/training/save-model.js';
import { type RunOptions, trainTask } from '../../model/training/trainer.js';
import { trainingSetOf } from './pulses.js';
import type { ExampleWork } from './training-examples.worker.js';

type RecipeChanges = Partial<Omit<Recipe, 'rateCuts' | 'earlyStop' | 'clipNorm'>>;

export interface TrainOptions extends RecipeChanges, RunOptions {
  /** The model folder to write. */
  readonly output: string;
  /** One dataset of the spec. Without it, all of them are mixed in proportion to their counts. */
  readonly name?: string;
  readonly preset?: PresetName;
  /** A model to fine-tune: a folder, or `default`. Its network and its preset are kept. */
  readonly from?: string;
}

const DEFAULT_SEED = 1;
/** Fine-tuning takes this share of the preset's rate, so that it does not undo what the model knows. */
const FINE_TUNING_RATE = 0.2;

/** A small dataset holds out no more than this share of itself. */
const HELD_OUT_SHARE = 0.1;

/** `count` is undefined where every example is new. */
export function recipeOf(
  { recipe, epochs }: Omit<Preset, 'model'>,
  options: Omit<TrainOptions, 'output'>,
  count?: number,
): Recipe {
  const isBounded = options.steps !== undefined || options.minutes !== undefined;
  const mostHeldOut = Math.ceil(HELD_OUT_SHARE * (count ?? Infinity));
  const { batchSize = recipe.batchSize, heldOut = Math.min(recipe.heldOut, mostHeldOut) } = options;
  const epoch = epochs && count && Math.ceil((count - heldOut) / batchSize);
  return {
    optimiser: options.optimiser ?? recipe.optimiser,
    batchSize,
    rate: options.rate ?? recipe.rate * (options.from && !epochs ? FINE_TUNING_RATE : 1),
    weightDecay: options.weightDecay ?? recipe.weightDecay,
    clipNorm: recipe.clipNorm,
    steps: options.steps ?? (epoch && epochs.limit * epoch),
    minutes: isBounded ? options.minutes : recipe.minutes,
    seed: options.seed ?? DEFAULT_SEED,
    heldOut,
    reuse: options.reuse,
    ...(epoch && {
      rateCuts: { everySteps: epochs.halveRateEvery * epoch, factor: 0.5 },
      earlyStop: { everySteps: epoch, patience: epochs.patience },
    }),
  };
}

interface StartingPoint {
  readonly preset: PresetName;
  readonly model: PulseModel;
  readonly weights?: ReadonlyMap<string, Float32Array>;
}

async function startingPoint({ from, preset }: TrainOptions): Promise<StartingPoint> {
  if (from === undefined) return { preset: preset ?? 'default', model: PRESETS[preset ?? 'default'].model };
  const folder = modelFolder(from);
  const record = await readRecord<PulseModel & { preset: PresetName }>(folder, ['sig2text', 'heads']);
  if (!(record.preset in PRESETS)) {
    throw new InputError(`${from} was trained with the preset ${record.preset}, which this release does not have`);
  }
  if (preset !== undefined && preset !== record.preset) {
    throw new UsageError(`${from} was trained with the preset ${record.preset}, not ${preset}: leave out --preset`);
  }
  const model: PulseModel =
    record.kind === 'heads'
      ? { kind: record.kind, body: record.body, types: record.types, units: record.units }
      : {
          kind: record.kind,
          architecture: record.architecture,
          vocabulary: record.vocabulary,
          frontEnd: record.frontEnd,
        };
  return { preset: record.preset, model, weights: await loadWeights(folder, record) };
}

/** Gives the validation of the model that it wrote. The same call again resumes a run that was cut short. */
export async function train(specOrFolder: string, options: TrainOptions): Promise<Validation> {
  const set = await trainingSetOf(specOrFolder, options.name);
  const { preset, model, weights } = await startingPoint(options);
  const count = 'folder' in set.source || PRESETS[preset].epochs ? set.count : undefined;
  const recipe = recipeOf(PRESETS[preset], options, count);
  const data: ExampleWork = { source: set.source, model, seed: recipe.seed };
  return trainTask({
    ...options,
    task: model.kind === 'heads' ? headsTask(model) : sig2textTask(model.architecture),
    examples: { worker: 'training-examples', data, count },
    recipe,
    folder: options.output,
    description: { ...model, preset, from: options.from, ...set.provenance },
    from: weights,
  });
}
