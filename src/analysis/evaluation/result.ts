/** The results of an evaluation, as its JSON holds them. docs/formats/evaluation.md describes each key. */
import type { ValueName } from './outcome.js';
import type { Contestant } from './scorer.js';

export const EVALUATION_FORMAT = 'sig2text-evaluation';
export const EVALUATION_VERSION = 1;

/** So many of so many. */
export interface Ratio {
  count: number;
  of: number;
}

/** In SI units. */
export interface ValueScore {
  /** The errors are over all of these, wrong types and outliers included. */
  readonly estimates: number;
  /** Pulses that were missed, or called something without this value. */
  readonly missing: number;
  readonly mse: number | null;
  readonly medianError: number | null;
  readonly within2Sigma: Ratio;
  /** The Cramér-Rao bound on `mse`, averaged over the same pulses. */
  readonly bound: number | null;
}

export interface ClassScore {
  readonly hasRadar: boolean;
  readonly right: Ratio;
  /** Examples in which anything was reported. */
  readonly found: number;
  /** How often it was taken for each other thing. */
  readonly mistakenFor: Readonly<Record<string, number>>;
}

export interface Mistake {
  readonly index: number;
  readonly truth: string;
  readonly answer: string;
}

export interface PointScore {
  readonly snr: number | null;
  /** Of the examples with a radar: those whose type is right, and those in which anything was found. */
  readonly type: Ratio;
  readonly detected: Ratio;
  /** Of the examples without. */
  readonly falseAlarms: Ratio;
  /** The type, sweep, whole numbers and code are all right. */
  readonly exact: Ratio;
  readonly integers: Ratio;
  readonly codes: Ratio;
  readonly within2Sigma: Ratio;
  readonly values: Partial<Record<ValueName, ValueScore>>;
  readonly classes: Readonly<Record<string, ClassScore>>;
  /** How often anything was found, for each named waveform that the classes use. */
  readonly waveforms: Readonly<Record<string, Ratio>>;
  /** The first few. */
  readonly mistakes: readonly Mistake[];
}

export interface ModelScore extends Contestant {
  /** From the lowest SNR up, then the examples that have none. */
  readonly points: readonly PointScore[];
}

export interface Evaluation {
  readonly format: typeof EVALUATION_FORMAT;
  readonly version: number;
  readonly dataset: string;
  readonly seed: number;
  readonly models: readonly ModelScore[];
}

/** NaN if there was nothing to count. */
export function shareOf({ count, of }: Ratio): number {
  return count / of;
}
