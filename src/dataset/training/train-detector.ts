/** Trains a detector, ours or one of the spectrum-monitoring paper's four, on a dataset spec. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../compiler/errors.js';
import { selectDataset } from '../../compiler/select.js';
import { loadBackgrounds } from '../../io/backgrounds.js';
import { loadSpec } from '../../io/spec.js';
import type { ChunkFrontEndName, DetectorDescription } from '../../model/detector/front-ends.js';
import { detectorExamples } from '../../model/detector/training/examples.js';
import { detectorTask } from '../../model/detector/training/networks.js';
import { modelFolder, RECORD_FILE, readRecord } from '../../model/folder.js';
import { hasCheckpoint, type Validation } from '../../model/training/checkpoint.js';
import type { DetectorPresetName } from '../../model/training/choices.js';
import type { Recipe } from '../../model/training/recipe.js';
import { loadWeights } from '../../model/training/save-model.js';
import { trainTask } from '../../model/training/trainer.js';
import type { TrainOptions } from './train.js';

export interface DetectorTrainOptions extends Omit<TrainOptions, 'preset'> {
  readonly preset: DetectorPresetName;
}

interface DetectorPreset {
  readonly model: DetectorDescription;
  readonly recipe: Omit<Recipe, 'seed'>;
  /** The size of the training set. Without it, every example is new. */
  readonly examples?: number;
}

/** The paper's section III-B. */
function paperPreset(frontEnd: ChunkFrontEndName): DetectorPreset {
  const rateCuts = { everySteps: 5000, factor: 0.1 };
  return {
    model: { kind: 'detector', frontEnd, batch: 8 },
    recipe: { optimiser: 'sgd', batchSize: 50, rate: 0.01, rateCuts, weightDecay: 0.001, steps: 25_000, heldOut: 200 },
    examples: 40_000,
  };
}

const PRESETS: Readonly<Record<DetectorPresetName, DetectorPreset>> = {
  detector: {
    model: { kind: 'detector', frontEnd: 'suspects-1', batch: 32 },
    // An example takes several times longer to make than to learn from, hence the reuse.
    recipe: {
      optimiser: 'muon',
      batchSize: 512,
      rate: 0.003,
      weightDecay: 0.02,
      clipNorm: 1,
      minutes: 10,
      heldOut: 8192,
      reuse: 3,
    },
  },
  's-cnn': paperPreset('spectrogram'),
  'a-cnn': paperPreset('amplitude'),
  'p-cnn': paperPreset('phase'),
  'ap-cnn': paperPreset('amplitude-phase'),
};

const DEFAULT_SEED = 1;
const FINE_TUNING_RATE = 0.2;

function recipeOf({ recipe }: DetectorPreset, options: DetectorTrainOptions): Recipe {
  const { optimiser = recipe.optimiser, batchSize = recipe.batchSize, weightDecay = recipe.weightDecay } = options;
  const { heldOut = recipe.heldOut, reuse = recipe.reuse, seed = DEFAULT_SEED } = options;
  const { steps, minutes } = options.steps === undefined && options.minutes === undefined ? recipe : options;
  const rate = options.rate ?? recipe.rate * (options.from ? FINE_TUNING_RATE : 1);
  return { ...recipe, optimiser, batchSize, weightDecay, heldOut, reuse, seed, steps, minutes, rate };
}

async function weightsOf(from: string, model: DetectorDescription): Promise<Map<string, Float32Array>> {
  const folder = modelFolder(from);
  const record = await readRecord<DetectorDescription>(folder, ['detector']);
  if (record.frontEnd !== model.frontEnd) throw new UsageError(`${from} was trained with another preset`);
  return loadWeights(folder, record);
}

/** Gives the validation of the model that it wrote. The same call again resumes a run that was cut short. */
export async function trainDetector(spec: string, options: DetectorTrainOptions): Promise<Validation> {
  const { output, name, from, preset: presetName } = options;
  if (existsSync(join(output, RECORD_FILE)) && !hasCheckpoint(output) && !options.force) {
    throw new InputError(`${output} already holds a model. Choose another folder, or replace it with --force.`);
  }
  const { program, text } = loadSpec(spec);
  const all = program.blocks.filter((block) => block.kind === 'dataset');
  const datasets = name === undefined && all.length > 1 ? all : [selectDataset(program, name)];
  const preset = PRESETS[presetName];
  const recipe = recipeOf(preset, options);
  const { model } = preset;
  const data = { frontEnd: model.frontEnd, datasets, seed: recipe.seed, backgrounds: await loadBackgrounds(datasets) };
  // Made here even for the threads, so that an unfit spec is refused before anything starts.
  const make = detectorExamples(data);
  const source = options.jobs === 1 ? { make } : { worker: 'detector-examples', data };
  return trainTask({
    ...options,
    task: detectorTask(model),
    examples: { ...source, count: preset.examples && preset.examples + recipe.heldOut },
    recipe,
    folder: output,
    description: { ...model, preset: presetName, from, datasets: datasets.map((dataset) => dataset.name), spec: text },
    from: from === undefined ? undefined : await weightsOf(from, model),
  });
}
