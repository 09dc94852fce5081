/** Spare buffers. Fresh memory for each block costs more, in page faults and garbage collection, than reading it does. */

const MAX_SPARES = 8;
const MAX_SPARE_BYTES = 16 << 20;
const spares: ArrayBufferLike[] = [];

/** Aligned for any number type, and not cleared. */
export function takeBytes(length: number): Buffer {
  const index = spares.findLastIndex(({ byteLength }) => byteLength === length);
  return index < 0 ? Buffer.allocUnsafeSlow(length) : Buffer.from(spares.splice(index, 1)[0]);
}

export function takeFloats(length: number): Float32Array {
  return new Float32Array(takeBytes(4 * length).buffer);
}

/** Gives up the whole buffer under a view. Nothing else may still use it. */
export function release({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength > MAX_SPARE_BYTES || spares.includes(buffer)) return;
  if (spares.push(buffer) > MAX_SPARES) spares.shift();
}
