/**
 * The tokens that a model writes sentences in. A model stores its vocabulary, so one trained before a modulation was
 * added still works: it just never says that word.
 */
import { FAMILIES, HYBRID_TAGS, MODULATION_NAMES, modulationOf } from '../../../grammar/catalogue.js';
import { MAX_TABLED_HOPS } from '../../../grammar/costas.js';
import type { Scales } from './levels.js';

export const START = 0;
export const END = 1;

/** Tokens are numbered through `words`, then `integers`, then the levels of a real value. */
export interface Vocabulary {
  readonly words: readonly string[];
  /** In rising order. */
  readonly integers: readonly number[];
  readonly levels: number;
  readonly scales: Scales;
  /** The longest code that is written out, the longest Costas code, and the most chips in a part. */
  readonly maxCode: number;
  readonly maxCostas: number;
  readonly maxSlots: number;
  /** Whether a word that the grammar forces is passed over, and so costs the decoder no step. */
  readonly skipForced: boolean;
}

/** The settings that end a sentence, in order, if the vocabulary has them. */
export const TIMING_WORDS = ['at', 'pw'] as const;

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

function catalogueWords(): string[] {
  const parameters = new Set(MODULATION_NAMES.flatMap((type) => modulationOf(type).parameters));
  return ['<start>', '<end>', ...HYBRID_TAGS, ...FAMILIES, ...MODULATION_NAMES, 'cf', ...parameters];
}

const CODE_LIMITS = { maxCode: 16, maxCostas: MAX_TABLED_HOPS, maxSlots: 1024 } as const;

/** The whole catalogue, with real values relative to the zoomed view: in its widths and its durations. */
export function relativeVocabulary(): Vocabulary {
  // Beyond 100 a picture cannot count chips exactly, so eight steps to the octave are enough for the fit to start from.
  const large = range(27).map((step) => Math.round(2 ** (10 - (26 - step) / 8)));
  return {
    words: [...catalogueWords(), 'sweep', 'up', 'down', ...TIMING_WORDS],
    integers: [...range(101), ...large],
    levels: 128,
    scales: {
      cf: { low: -0.6, high: 0.6, warp: 'linear' },
      frequency: { low: 0.002, high: 1.2, warp: 'root' },
      time: { low: 1 / 64, high: 2, warp: 'log' },
      // 0° and 180° are common, so neither may lie on the seam.
      angle: { low: -90, high: 270, warp: 'linear' },
      number: { low: 0, high: 4, warp: 'linear' },
      at: { low: -0.15, high: 0.85, warp: 'linear' },
      pw: { low: 0.05, high: 1.25, warp: 'linear' },
    },
    ...CODE_LIMITS,
    skipForced: true,
  };
}

/** The Sig2text paper's: absolute MHz and µs in steps of 0.01, and no sweep, phase or timing. */
export function absoluteVocabulary(): Vocabulary {
  const hundredths = { low: 0, high: 45, warp: 'linear' } as const;
  return {
    words: catalogueWords().filter((word) => word !== 'phase'),
    integers: range(101),
    levels: 4501,
    scales: {
      cf: hundredths,
      frequency: hundredths,
      time: hundredths,
      angle: hundredths,
      number: hundredths,
      at: hundredths,
      pw: hundredths,
    },
    ...CODE_LIMITS,
    skipForced: false,
  };
}

export function firstLevel({ words, integers }: Vocabulary): number {
  return words.length + integers.length;
}

export function vocabularySize(vocabulary: Vocabulary): number {
  return firstLevel(vocabulary) + vocabulary.levels;
}
