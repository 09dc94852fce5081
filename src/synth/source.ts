/** What emitters and interferers have in common. Any stretch of one can be made without the rest. */
import type { Iq, Receiver } from '../dsp/iq.js';
import { samplesWithin } from './pulse.js';

export interface Source {
  /** Its power while it is on. */
  readonly power: number;
  /** Adds its samples from number `first` on. If `out` is known to be all zeros, they may be written instead. */
  addTo(out: Iq, first: number, isBlank: boolean): void;
}

/** The receiver that sources are heard by. */
export interface Listening extends Receiver {
  /** Added to every frequency. */
  readonly offsetHz: number;
  /** The power that an SNR of 0 dB stands for. */
  readonly unitPower: number;
}

/** The number of the first sample at or after a time, which may be negative. */
export function sampleAt(timeS: number, sampleRateHz: number): number {
  return timeS >= 0 ? samplesWithin(timeS, sampleRateHz) : Math.ceil(timeS * sampleRateHz);
}
