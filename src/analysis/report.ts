/** What `parse` says about a pulse. The keys are those of `parse --json`, in Hz, seconds, dB and degrees. */
import type { ScalarName } from '../../grammar/parameters.js';
import type { Part } from '../compiler/pulse.js';

export interface MeasuredPart extends Part {
  /** One standard deviation of each real-valued parameter. Empty when nothing was fitted. */
  readonly sigma: Partial<Record<ScalarName, number>>;
}

export interface Alternative {
  readonly text: string;
  readonly explained: number;
  /** The probability of this sentence among those tried. */
  readonly probability: number;
  /** Whether it names the same samples as the answer. */
  readonly twin: boolean;
}

export interface PulseReport {
  /** From the capture's first sample. */
  readonly start: number;
  readonly pw: number;
  /** One standard deviation of each. */
  readonly startSigma: number;
  readonly pwSigma: number;
  /** The pulse's power over the noise power in the whole sampled band. */
  readonly snr: number;
  /** The log-likelihood ratio of the best sentence against noise alone, less its cost. Noise stays under 30. */
  readonly significance: number;
  /** Null, with no parts, if no sentence fits. */
  readonly text: string | null;
  readonly parts: readonly MeasuredPart[];
  /** The lowest and highest frequency that the pulse occupies. */
  readonly band: readonly [number, number];
  /** The share of the pulse's energy, noise aside, that the sentence accounts for. */
  readonly explained: number;
  readonly alternatives: readonly Alternative[];
}
