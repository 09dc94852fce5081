/** The networks that `train` knows by name, each with the recipe that it trains by. */
import {
  absoluteVocabulary,
  relativeVocabulary,
  type Vocabulary,
  vocabularySize,
} from '../compiler/backward/vocabulary.js';
import type { HeadsDescription } from './baselines/heads.js';
import { CONTEXT_SIZE, type FrontEnd, WHOLE_FRONT_END, ZOOM_FRONT_END } from './front-end.js';
import type { NetworkDescription } from './network.js';
import type { Architecture, EncoderArchitecture } from './networks/architecture.js';
import type { PresetName } from './training/choices.js';
import type { Recipe } from './training/recipe.js';

export type PulseModel = NetworkDescription | HeadsDescription;

export interface Preset {
  readonly model: PulseModel;
  readonly recipe: Omit<Recipe, 'seed' | 'steps' | 'rateCuts' | 'earlyStop'>;
  /** For a recipe that makes passes over a spec's `count` examples. Without it, every example is new. */
  readonly epochs?: {
    readonly halveRateEvery: number;
    readonly patience: number;
    readonly limit: number;
  };
}

type Sizes = Omit<Architecture, 'views' | 'contextSize' | 'vocabularySize'>;

function sig2text(vocabulary: Vocabulary, frontEnd: FrontEnd, sizes: Sizes): NetworkDescription {
  const inputs = { views: frontEnd.views, contextSize: CONTEXT_SIZE, vocabularySize: vocabularySize(vocabulary) };
  return { kind: 'sig2text', architecture: { ...inputs, ...sizes }, vocabulary, frontEnd };
}

/** As large as leaves the network a small part of the time that parsing a pulse takes. */
const DEFAULT_SIZES: Sizes = {
  stem: { channels: 48 },
  width: 160,
  heads: 5,
  feedForward: 480,
  encoderLayers: 5,
  decoderLayers: 2,
  norm: 'before',
  embeddingResidual: false,
  steps: 28,
  beams: 5,
};

/** Table 5 of the Sig2text paper. It gives no patch size; 16 is the vision transformer's usual one. */
const PAPER_SIZES: Sizes = {
  stem: { patch: { frames: 16, bins: 16 } },
  width: 128,
  heads: 8,
  feedForward: 1024,
  encoderLayers: 6,
  decoderLayers: 6,
  norm: 'after',
  embeddingResidual: true,
  steps: 32,
  beams: 5,
};

const DEFAULT_RECIPE: Preset['recipe'] = {
  optimiser: 'muon',
  batchSize: 32,
  rate: 2e-3,
  weightDecay: 0.05,
  clipNorm: 1,
  heldOut: 512,
  minutes: 10,
};

/** The paper's section 4.2. It gives no weight decay, so this is PyTorch's default, and no limit to the epochs. */
const PAPER_TRAINING: Omit<Preset, 'model'> = {
  recipe: { optimiser: 'adamw', batchSize: 128, rate: 1e-3, weightDecay: 0.01, heldOut: 3000 },
  epochs: { halveRateEvery: 20, patience: 10, limit: 200 },
};

/** The paper's 13 classes, and a head for each parameter in its Table 3. At its 100 MS/s, a unit is 10 MHz or 10 µs. */
const PAPER_HEADS: Omit<HeadsDescription, 'body'> = {
  kind: 'heads',
  types: ['LFM', 'Sin', 'Tri', 'Costas', 'Frank', 'P1', 'P2', 'P3', 'P4', 'T1', 'T2', 'T3', 'T4'],
  units: { cf: 0.1, B: 0.1, T: 1000, FH: 0.1, deltaF: 0.1, code_length: 30, seg_num: 2, phasestate_num: 2 },
};

const MTVIT_ENCODER: EncoderArchitecture = {
  views: WHOLE_FRONT_END.views,
  contextSize: CONTEXT_SIZE,
  stem: PAPER_SIZES.stem,
  width: 128,
  heads: 8,
  feedForward: 512,
  encoderLayers: 3,
  norm: 'after',
};

/** The paper's 120 µs captures. */
const JMRPE_SAMPLES = 12_000;

export const PRESETS: Readonly<Record<PresetName, Preset>> = {
  default: { model: sig2text(relativeVocabulary(), ZOOM_FRONT_END, DEFAULT_SIZES), recipe: DEFAULT_RECIPE },
  tiny: {
    model: sig2text(relativeVocabulary(), ZOOM_FRONT_END, {
      ...DEFAULT_SIZES,
      stem: { channels: 8 },
      width: 32,
      heads: 2,
      feedForward: 64,
      encoderLayers: 1,
      decoderLayers: 1,
    }),
    recipe: { ...DEFAULT_RECIPE, batchSize: 16, rate: 5e-3, heldOut: 32, minutes: 1 },
  },
  // The default network and recipe on the paper's picture and values, to show what the zoom adds.
  unzoomed: {
    model: sig2text({ ...absoluteVocabulary(), skipForced: true }, WHOLE_FRONT_END, DEFAULT_SIZES),
    recipe: DEFAULT_RECIPE,
  },
  paper: { model: sig2text(absoluteVocabulary(), WHOLE_FRONT_END, PAPER_SIZES), ...PAPER_TRAINING },
  mtvit: { model: { ...PAPER_HEADS, body: { encoder: MTVIT_ENCODER, frontEnd: WHOLE_FRONT_END } }, ...PAPER_TRAINING },
  jmrpe: { model: { ...PAPER_HEADS, body: { samples: JMRPE_SAMPLES } }, ...PAPER_TRAINING },
};
