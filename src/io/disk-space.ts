/** Refusing at once what the disk cannot hold. */
import { existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../compiler/errors.js';

/** Such as `48 GB`. */
export function showBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB', 'PB', 'EB'];
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${units[power]}`;
}

/** The room for a file or folder that need not exist yet. It has no limit for a pipe or a device. */
export function freeBytesAt(path: string): number {
  let existing = resolve(path);
  while (!existsSync(existing)) existing = dirname(existing);
  const found = statSync(existing);
  if (!found.isFile() && !found.isDirectory()) return Infinity;
  const { bavail, bsize, blocks } = statfsSync(existing);
  // Some network file systems report no size at all.
  return blocks === 0 ? Infinity : bavail * bsize;
}

export function checkRoom(path: string, bytes: number): void {
  const free = freeBytesAt(path);
  if (bytes <= free) return;
  throw new InputError(
    `cannot write ${path}: the disk is too full. It needs at least ${showBytes(bytes)} of space, and ${showBytes(free)} is free`,
  );
}
