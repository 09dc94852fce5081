import type { Pulse } from '../compiler/pulse.js';

/** One of the network's guesses at a pulse, before any fitting. */
export interface Proposal {
  readonly pulse: Pulse;
  /** Seconds from the capture's first sample. */
  readonly startS: number;
  readonly logProbability: number;
}
