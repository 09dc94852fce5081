/** The one interface through which every command reads samples, whatever the file's format. */
import type { Iq, Receiver } from '../dsp/iq.js';

/** One unbroken run of samples at one tuning: a whole file, a SigMF capture, or one row of an array of examples. */
export interface Recording extends Receiver {
  /** The path as the user gave it. */
  readonly file: string;
  /** The row in an array of examples, and otherwise 0. */
  readonly row: number;
  /** How many samples of the same file and row come before this run. */
  readonly firstSample: number;
  /** Undefined for a stream. */
  readonly sampleCount: number | undefined;
  /** The samples in order, a block at a time. Each block is the caller's to keep. */
  blocks(): AsyncIterable<Iq>;
}

/** What the user says about a file that does not say it itself. */
export interface ReadOptions {
  readonly sampleRateHz?: number;
  readonly centerHz?: number;
  /** A SigMF datatype, such as `ci16_le`. */
  readonly datatype?: string;
}
