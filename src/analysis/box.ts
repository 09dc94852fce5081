/** Where a pulse lies in a capture, in time and frequency. */
export interface Box {
  /** Samples from the capture's start; the end is excluded. */
  readonly first: number;
  readonly end: number;
  /** Band edges in cycles per sample. `low` is within ±0.5, and `high` passes 0.5 if the band wraps round. */
  readonly low: number;
  readonly high: number;
}

export interface FoundBox extends Box {
  /** The log-likelihood ratio of a pulse here against noise alone. */
  readonly score: number;
  /** The noise power per sample, in the whole sampled band. Tiny, but never 0, for a clean capture. */
  readonly noisePower: number;
}
