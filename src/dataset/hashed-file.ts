/** Files with their SHA-256. The calls block: each thread has one shard to make, and nothing to do meanwhile. */
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { bytesOf, type Chunk } from '../io/atomic.js';

const READ_BYTES = 2 ** 18;

/** Hashes each chunk as it is written, while it is still in the processor's cache. */
export function writeHashed(path: string, chunks: Iterable<Chunk>): string {
  const hash = createHash('sha256');
  const descriptor = openSync(path, 'w');
  try {
    for (const chunk of chunks) {
      const bytes = bytesOf(chunk);
      hash.update(bytes);
      writeFileSync(descriptor, bytes);
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

export function hashFile(path: string): string {
  const hash = createHash('sha256');
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      hash.update(buffer.subarray(0, size));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}
