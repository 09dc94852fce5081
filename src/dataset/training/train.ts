/** Trains a pulse model: from a preset or from another model's weights, on a dataset spec. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../compiler/errors.js';
import { selectDataset } from '../../compiler/select.js';
import { loadSpec } from '../../io/spec.js';
import { modelFolder, RECORD_FILE, readRecord } from '../../model/folder.js';
import type { NetworkDescription } from '../../model/network.js';
import { sig2textTask } from '../../model/networks/sig2text.js';
import { PRESETS, type Preset } from '../../model/presets.js';
import { hasCheckpoint, type Validation } from '../../model/training/checkpoint.js';
import type { PresetName } from '../../model/training/choices.js';
import type { Recipe } from '../../model/training/recipe.js';
import { loadWeights } from '../../model/training/save-model.js';
import { type RunOptions, trainTask } from '../../model/training/trainer.js';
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
  /** Whether a finished model in `output` may be replaced. */
  readonly force?: boolean;
}

interface TrainedDescription extends NetworkDescription {
  readonly preset: PresetName;
}

const DEFAULT_SEED = 1;
/** Fine-tuning takes this share of the preset's rate, so that it does not undo what the model knows. */
const FINE_TUNING_RATE = 0.2;

function recipeOf({ recipe, epochs }: Preset, options: TrainOptions): Recipe {
  const isBounded = options.steps !== undefined || options.minutes !== undefined;
  const { batchSize = recipe.batchSize, heldOut = recipe.heldOut } = options;
  const epoch = epochs && Math.ceil((epochs.examples - heldOut) / batchSize);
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

async function startingPoint({ from, preset }: TrainOptions) {
  if (from === undefined) return { preset: preset ?? 'default', model: PRESETS[preset ?? 'default'].model };
  const folder = modelFolder(from);
  const record = await readRecord<TrainedDescription>(folder, ['sig2text']);
  if (preset !== undefined && preset !== record.preset) {
    throw new UsageError(`${from} was trained with the preset ${record.preset}, not ${preset}: leave out --preset`);
  }
  const { kind, architecture, vocabulary, frontEnd } = record;
  const model = { kind, architecture, vocabulary, frontEnd };
  return { preset: record.preset, model, weights: await loadWeights(folder, record) };
}

/** Gives the validation of the model that it wrote. The same call again resumes a run that was cut short. */
export async function train(spec: string, options: TrainOptions): Promise<Validation> {
  const { output, name, from } = options;
  if (existsSync(join(output, RECORD_FILE)) && !hasCheckpoint(output) && !options.force) {
    throw new InputError(`${output} already holds a model. Choose another folder, or replace it with --force.`);
  }
  const { program, text } = loadSpec(spec);
  const all = program.blocks.filter((block) => block.kind === 'dataset');
  const datasets = name === undefined && all.length > 1 ? all : [selectDataset(program, name)];
  const { preset, model, weights } = await startingPoint(options);
  const recipe = recipeOf(PRESETS[preset], options);
  const data: ExampleWork = { source: { datasets }, model, seed: recipe.seed };
  return trainTask({
    ...options,
    task: sig2textTask(model.architecture),
    examples: { worker: 'training-examples', data, count: PRESETS[preset].epochs?.examples },
    recipe,
    folder: output,
    description: { ...model, preset, from, datasets: datasets.map((dataset) => dataset.name), spec: text },
    from: weights,
  });
}
