/**
 * All that a run needs to go on. The vectors are written under new names, then `checkpoint.json` is replaced to point
 * at them, and only then do the old ones go, so a run killed at any moment leaves a whole checkpoint.
 */
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../compiler/errors.js';
import { writeAtomic } from '../../io/atomic.js';
import { readVersioned } from '../folder.js';
import type { Metrics } from './learner.js';
import type { Position } from './recipe.js';
import { STATE_PARTS, type State } from './step.js';

const FORMAT = 'sig2text-checkpoint';
const VERSION = 1;
const INDEX_FILE = 'checkpoint.json';
const VECTOR_FILE = /^checkpoint-(\d+)-\w+\.f32$/;

export interface Validation extends Position {
  /** A running mean over the latest steps. */
  readonly training: Metrics;
  readonly validation: Metrics;
}

export interface RunState extends Position {
  readonly recent: Metrics;
  readonly history: readonly Validation[];
}

/** What makes one run differ from another. It must be the same to resume. */
export type RunIdentity = Readonly<Record<string, unknown>>;

const vectorPath = (folder: string, step: number, part: string) => join(folder, `checkpoint-${step}-${part}.f32`);

export const hasCheckpoint = (folder: string): boolean => existsSync(join(folder, INDEX_FILE));

export async function saveCheckpoint(folder: string, identity: RunIdentity, run: RunState, state: State<Float32Array>) {
  await mkdir(folder, { recursive: true });
  for (const part of STATE_PARTS) {
    const { buffer, byteOffset, byteLength } = state[part];
    await writeAtomic(vectorPath(folder, run.step, part), new Uint8Array(buffer, byteOffset, byteLength));
  }
  await writeAtomic(join(folder, INDEX_FILE), JSON.stringify({ format: FORMAT, version: VERSION, identity, run }));
  await removeVectors(folder, run.step);
}

export async function removeCheckpoint(folder: string): Promise<void> {
  await rm(join(folder, INDEX_FILE), { force: true });
  await removeVectors(folder);
}

async function removeVectors(folder: string, keptStep?: number): Promise<void> {
  for (const name of await readdir(folder)) {
    const step = VECTOR_FILE.exec(name)?.[1];
    if (step !== undefined && Number(step) !== keptStep) await rm(join(folder, name));
  }
}

export async function loadCheckpoint(folder: string, identity: RunIdentity, size: number) {
  const saved = await readVersioned<{ identity: RunIdentity; run: RunState }>(
    join(folder, INDEX_FILE),
    FORMAT,
    VERSION,
  );
  const wanted: RunIdentity = JSON.parse(JSON.stringify(identity));
  const changed = Object.keys({ ...wanted, ...saved.identity }).filter(
    (key) => !isDeepStrictEqual(wanted[key], saved.identity[key]),
  );
  if (changed.length > 0) {
    throw new InputError(
      `${folder} holds an unfinished run that differs in ${changed.join(', ')}. ` +
        'Repeat its command to resume it, or choose another folder.',
    );
  }
  const read = async (part: string): Promise<Float32Array> => {
    const path = vectorPath(folder, saved.run.step, part);
    const bytes = await readFile(path);
    if (bytes.length !== size * Float32Array.BYTES_PER_ELEMENT) throw new InputError(`${path} has the wrong length`);
    return new Float32Array(new Uint8Array(bytes).buffer);
  };
  const state = { weights: await read('weights'), momentum: await read('momentum'), power: await read('power') };
  return { run: saved.run, state };
}
