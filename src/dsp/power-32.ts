/**
 * The power spectrum of 32 windowed samples, as eight transforms of 4 and then four of 8. At this size, copying to and
 * from a general FFT costs more than the transform does.
 */
import type { Iq } from './iq.js';

const SIZE = 32;
const TURN_RE = Float64Array.from({ length: SIZE }, (_, step) => Math.cos((2 * Math.PI * step) / SIZE));
const TURN_IM = Float64Array.from({ length: SIZE }, (_, step) => -Math.sin((2 * Math.PI * step) / SIZE));
/** Four rows of eight complex values, between the two passes. */
const rows = new Float64Array(2 * SIZE);

function putTurned(row: number, column: number, re: number, im: number): void {
  const cos = TURN_RE[row * column];
  const sin = TURN_IM[row * column];
  rows[16 * row + 2 * column] = re * cos - im * sin;
  rows[16 * row + 2 * column + 1] = re * sin + im * cos;
}

function transformColumns(samples: Iq, first: number, window: Float32Array): void {
  for (let column = 0, at = 2 * first; column < 8; column++, at += 2) {
    const w0 = window[column];
    const w1 = window[column + 8];
    const w2 = window[column + 16];
    const w3 = window[column + 24];
    const re0 = samples[at] * w0;
    const im0 = samples[at + 1] * w0;
    const re1 = samples[at + 16] * w1;
    const im1 = samples[at + 17] * w1;
    const re2 = samples[at + 32] * w2;
    const im2 = samples[at + 33] * w2;
    const re3 = samples[at + 48] * w3;
    const im3 = samples[at + 49] * w3;
    rows[2 * column] = re0 + re2 + (re1 + re3);
    rows[2 * column + 1] = im0 + im2 + (im1 + im3);
    putTurned(1, column, re0 - re2 + (im1 - im3), im0 - im2 - (re1 - re3));
    putTurned(2, column, re0 + re2 - (re1 + re3), im0 + im2 - (im1 + im3));
    putTurned(3, column, re0 - re2 - (im1 - im3), im0 - im2 + (re1 - re3));
  }
}

/** Writes the power of each bin, in the FFT's order and raised by `floor`, from `out[to]` on. Returns their sum. */
export function writePower32(
  samples: Iq,
  first: number,
  window: Float32Array,
  floor: number,
  out: Float32Array,
  to: number,
): number {
  transformColumns(samples, first, window);
  let total = 0;
  for (let row = 0, at = 0, bin = to; row < 4; row++, at += 16, bin++) {
    // The sums of values four apart give the even bins, and their differences the odd ones.
    const sumRe0 = rows[at] + rows[at + 8];
    const sumIm0 = rows[at + 1] + rows[at + 9];
    const sumRe1 = rows[at + 2] + rows[at + 10];
    const sumIm1 = rows[at + 3] + rows[at + 11];
    const sumRe2 = rows[at + 4] + rows[at + 12];
    const sumIm2 = rows[at + 5] + rows[at + 13];
    const sumRe3 = rows[at + 6] + rows[at + 14];
    const sumIm3 = rows[at + 7] + rows[at + 15];
    const re0 = rows[at] - rows[at + 8];
    const im0 = rows[at + 1] - rows[at + 9];
    const re1 = (rows[at + 2] - rows[at + 10]) * Math.SQRT1_2;
    const im1 = (rows[at + 3] - rows[at + 11]) * Math.SQRT1_2;
    const re2 = rows[at + 4] - rows[at + 12];
    const im2 = rows[at + 5] - rows[at + 13];
    const re3 = (rows[at + 6] - rows[at + 14]) * Math.SQRT1_2;
    const im3 = (rows[at + 7] - rows[at + 15]) * Math.SQRT1_2;
    total += putPair(out, bin, floor, sumRe0 + sumRe2, sumIm0 + sumIm2, sumRe1 + sumRe3, sumIm1 + sumIm3);
    total += putPair(out, bin + 8, floor, sumRe0 - sumRe2, sumIm0 - sumIm2, sumIm1 - sumIm3, sumRe3 - sumRe1);
    total += putPair(out, bin + 4, floor, re0 + im2, im0 - re2, re1 + im1 + im3 - re3, im1 - re1 - re3 - im3);
    total += putPair(out, bin + 12, floor, re0 - im2, im0 + re2, im1 - re1 + re3 + im3, im3 - re3 - re1 - im1);
  }
  return total;
}

/** The last butterfly: bins half the spectrum apart are the sum and the difference of the same two values. */
function putPair(
  out: Float32Array,
  bin: number,
  floor: number,
  re: number,
  im: number,
  otherRe: number,
  otherIm: number,
): number {
  const sum = (re + otherRe) * (re + otherRe) + (im + otherIm) * (im + otherIm) + floor;
  const difference = (re - otherRe) * (re - otherRe) + (im - otherIm) * (im - otherIm) + floor;
  out[bin] = sum;
  out[bin + SIZE / 2] = difference;
  return sum + difference;
}
