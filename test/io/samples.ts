/** What the tests of readers and writers share. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openRecordings, readCapture } from '../../src/io/open.js';
import { scratchFolder } from '../run-cli.js';

export const FS = 2e6;
export const FIXTURES = join(import.meta.dirname, 'fixtures');

/** A chirp with silence on both sides. make-fixtures.py makes the same one. */
export const PULSE = Float32Array.from({ length: 2 * 96 }, (_, index) => {
  const n = index >> 1;
  const radians = 2 * Math.PI * (0.15 * n + 0.001 * n * n);
  return n >= 16 && n < 80 ? 0.8 * (index % 2 ? Math.sin(radians) : Math.cos(radians)) : 0;
});

/** The share of `actual`'s energy that is not `expected` times some positive number. */
export function mismatch(actual, expected = PULSE) {
  if (actual.length !== expected.length) return 1;
  const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
  return 1 - Math.max(0, dot(actual, expected)) ** 2 / (dot(actual, actual) * dot(expected, expected));
}

/** Every recording of a file with its samples, and the warnings given. */
export async function load(path, options = {}) {
  const warnings = [];
  const all = [];
  for await (const recording of openRecordings(path, options, (message) => warnings.push(message))) {
    all.push({ ...recording, ...(await readCapture(recording)) });
  }
  return { ...all[0], all, warnings };
}

/** Saves files in a new folder, and returns the path of the first. Plain objects become JSON. */
export function saved(files) {
  const folder = scratchFolder();
  for (const [name, data] of Object.entries(files)) {
    writeFileSync(
      join(folder, name),
      typeof data === 'string' || ArrayBuffer.isView(data) ? data : JSON.stringify(data),
    );
  }
  return join(folder, Object.keys(files)[0]);
}

/** Values within ±1 in a SigMF datatype, written with no help from the code under test. */
export function encoded(values, datatype) {
  const [, kind, bits, order] = /^.(.)(\d+)_?(.*)/.exec(datatype);
  const view = new DataView(new ArrayBuffer((values.length * bits) / 8));
  const half = 2 ** (bits - 1);
  for (const [index, value] of values.entries()) {
    const stored = kind === 'f' ? value : Math.round(value * half) + (kind === 'u' ? half : 0);
    view[`set${{ f: 'Float', i: 'Int', u: 'Uint' }[kind]}${bits}`]((index * bits) / 8, stored, order !== 'be');
  }
  return Buffer.from(view.buffer);
}
