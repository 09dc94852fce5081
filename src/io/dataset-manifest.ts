/** A dataset folder's manifest.json. docs/formats/dataset.md describes each key. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../compiler/errors.js';
import type { Dataset } from '../compiler/program.js';
import { fileError } from './file-errors.js';

export const MANIFEST_NAME = 'manifest.json';
export const DATASET_FORMAT = 'sig2text-dataset';
export const DATASET_VERSION = 1;

export const STORAGES = ['npy', 'sigmf', 'hdf5'] as const;
export type Storage = (typeof STORAGES)[number];

export interface SpectrogramSize {
  readonly frames: number;
  readonly bins: number;
}

/** A run of examples, and the names of its files in the folder. */
export interface ShardFiles {
  readonly name: string;
  readonly first: number;
  readonly count: number;
  readonly samples: string;
  readonly labels: string;
  /** SigMF's metadata. */
  readonly metadata?: string;
  /** Absent in HDF5, which holds them with the samples. */
  readonly spectrograms?: string;
}

export interface ShardRecord extends ShardFiles {
  /** By file name. */
  readonly sha256: Readonly<Record<string, string>>;
}

export interface Manifest {
  readonly format: typeof DATASET_FORMAT;
  readonly version: number;
  readonly generator: string;
  /** A hash of all that decides the shards' bytes. */
  readonly fingerprint: string;
  /** Until it is true, `shards` lists only those that are known to be finished. */
  readonly complete: boolean;
  readonly name: string;
  readonly seed: number;
  readonly count: number;
  readonly length: number;
  readonly fs: number;
  readonly center: number;
  readonly classes: readonly string[];
  readonly splits: readonly string[];
  readonly storage: Storage;
  readonly shard_size: number;
  readonly spectrogram?: SpectrogramSize;
  readonly shards: readonly ShardRecord[];
  /** The file's text, and its meaning with imports and options resolved. */
  readonly spec?: string;
  readonly resolved: Dataset;
}

/** Undefined if the folder has no manifest, or one that is not ours. */
export function readManifest(folder: string): Manifest | undefined {
  const path = join(folder, MANIFEST_NAME);
  let manifest: Manifest | null;
  try {
    manifest = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw fileError(error, 'read', path);
  }
  if (manifest?.format !== DATASET_FORMAT) return undefined;
  if (manifest.version > DATASET_VERSION) {
    throw new InputError(
      `${path} has dataset format version ${manifest.version}, from ${manifest.generator}. ` +
        `This release reads up to version ${DATASET_VERSION}: update sig2text`,
    );
  }
  return manifest;
}
