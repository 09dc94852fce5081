/** The one interface through which every command reads samples, whatever the file's format. */
import type { Iq, Receiver } from '../dsp/iq.js';
import type { SigmfMetadata } from './sigmf-meta.js';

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
  /** False if neither the file nor the user gave a centre frequency, so that `centerHz` is 0. */
  readonly centerKnown: boolean;
  /** Whether the file holds real samples. They arrive as I. */
  readonly real: boolean;
  /**
   * Whether Q is the Hilbert transform of real samples, which leaves the negative frequencies empty, even of noise.
   * Real samples of pulses with no carrier arrive with Q = 0 instead.
   */
  readonly oneSided: boolean;
  /** The size of I or Q at which the file's number type clips. Undefined for floating point. */
  readonly fullScale: number | undefined;
  readonly sigmf?: SigmfOrigin;
  /**
   * Samples `first` to `end` of this run (all by default), a block at a time. Each block is the caller's to keep,
   * unless `lend` is set: it is then overwritten once the next is asked for, which is faster. A stream can be read
   * only once.
   */
  blocks(first?: number, end?: number, options?: { lend?: boolean }): AsyncIterable<Iq>;
}

/** Where a SigMF recording came from, for writing annotations beside it. */
export interface SigmfOrigin {
  /** As it was read, with other people's fields. */
  readonly metadata: SigmfMetadata;
  /** `core:offset`. Sample n of a run has the SigMF index `offset + firstSample + n`. */
  readonly offset: number;
  /** Undefined inside an archive. */
  readonly metaPath?: string;
  readonly dataPath?: string;
}

/** What the user says about a file. It is plain data, so that it can be sent to a worker. */
export interface ReadOptions {
  readonly sampleRateHz?: number;
  readonly centerHz?: number;
  /** A SigMF datatype, such as `ci16_le`. */
  readonly datatype?: string;
  /** Which of several channels or columns to read, from 0. */
  readonly channel?: number;
  /** Which array of a .mat, .npz or HDF5 file to read, or which recording of a SigMF archive. */
  readonly array?: string;
  /** The axis of an array along which time runs, from 0. */
  readonly sampleAxis?: number;
  /** Read on without checking a SigMF hash, or whether the samples look like another datatype. */
  readonly skipChecks?: boolean;
}

/** Takes a message about something that is wrong with a file but does not stop it being read. */
export type Warn = (message: string) => void;
