/** Compressed bytes, unpacked only when more than their head is wanted. */
import { pipeline, Readable } from 'node:stream';
import { createInflateRaw, createUnzip } from 'node:zlib';
import { InputError } from '../../compiler/errors.js';
import { type Bytes, chunksOf, spool, streamBytes } from './bytes.js';

/** `raw` is a zip member's deflate stream, and `wrapped` has a zlib or gzip header. */
export type Compression = 'raw' | 'wrapped';

/** Holds the name and shape of any array. */
const HEAD_BYTES = 4096;

export async function* inflate(packed: Bytes, compression: Compression, chunkSize = 1 << 18): AsyncGenerator<Buffer> {
  const inflater = compression === 'raw' ? createInflateRaw({ chunkSize }) : createUnzip({ chunkSize });
  try {
    yield* pipeline(Readable.from(chunksOf(packed), { highWaterMark: 1 }), inflater, () => {});
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new InputError(`its compressed data is cut short or damaged (${(error as Error).message})`);
  }
}

/** `sizeOf` tells the unpacked size, from the head if need be. Nothing past that size is unpacked. */
export async function inflatedBytes(
  packed: Bytes,
  compression: Compression,
  sizeOf: (head: Buffer) => number,
): Promise<Bytes> {
  const start = inflate(packed, compression, HEAD_BYTES);
  const head = await streamBytes(start).read(0, HEAD_BYTES);
  await start.return(undefined);
  const size = head.length < HEAD_BYTES ? head.length : sizeOf(head);
  async function* all(): AsyncGenerator<Buffer> {
    let total = 0;
    for await (const chunk of inflate(packed, compression)) {
      total += chunk.length;
      if (total > size + HEAD_BYTES) throw new InputError('its compressed data is longer than its header says');
      yield chunk;
    }
  }
  let whole: Promise<Bytes> | undefined;
  return {
    size,
    async read(position, length) {
      const end = Math.min(size, position + length);
      if (end <= head.length) return Buffer.from(new Uint8Array(head.subarray(position, end)).buffer);
      whole ??= spool(all());
      return (await whole).read(position, end - position);
    },
  };
}
