/** Signs that headerless bytes are being read as the wrong datatype. Each needs clear evidence, to spare odd signals. */
import { InputError } from '../../compiler/errors.js';
import { meanOf } from '../../dsp/statistics.js';
import { type Datatype, datatypeName, halfRange } from '../datatype.js';
import type { Bytes } from './bytes.js';
import { type Numbers, numbersIn } from './numbers.js';

const PROBE_BYTES = 32_768;
/** Fewer values than this, or fewer different ones, can look like anything. */
const MIN_VALUES = 64;
const MIN_LEVELS = 16;
const MAX_WILD_SHARE = 0.1;

function shareOf(values: Numbers, test: (value: number) => boolean): number {
  let count = 0;
  for (let index = 0; index < values.length; index++) if (test(values[index])) count++;
  return count / values.length;
}

/** The geometric mean of the sizes that are not zero, which a few loud values cannot sway. */
function typicalSize(values: Numbers, zero: number): number {
  const sizes = Float64Array.from(values, (value) => Math.abs(value - zero)).filter((size) => size > 0);
  return Math.exp(meanOf(sizes.map(Math.log)));
}

function decode(probe: Uint8Array, datatype: Datatype): Numbers {
  return numbersIn(new Uint8Array(probe), datatype);
}

/**
 * Real floats keep their exponents within a few decades, save for rounding residue. Other bytes give exponents from
 * all over the range, and small integers give subnormal numbers and NaN.
 */
function looksLikeFloats(values: Numbers, lowest = 1e-30, highest = 1e20): boolean {
  const numbers = shareOf(values, (value) => value !== 0 && Number.isFinite(value));
  const isWild = (value: number): boolean => Math.abs(value) < lowest || Math.abs(value) > highest;
  const wild = shareOf(values, (value) => value !== 0 && Number.isFinite(value) && isWild(value));
  return wild <= MAX_WILD_SHARE * numbers;
}

function floatMismatch(probe: Uint8Array, datatype: Datatype): string | undefined {
  if (datatype.bytes === 2 || looksLikeFloats(decode(probe, datatype))) return undefined;
  const others = [
    { ...datatype, bigEndian: !datatype.bigEndian },
    { ...datatype, bytes: 12 - datatype.bytes },
  ];
  const better = others.find((other) => looksLikeFloats(decode(probe, other), 1e-12, 1e9));
  const choice = better ? datatypeName(better) : 'ci16_le, ci8 or cu8';
  return `its values spread over the whole range of floating point, as other bytes do. Try --datatype ${choice}`;
}

/** With the wrong sign, small values land at the ends of the range. Clipping fills only the very ends, and both. */
function hasWrongSign(values: Numbers, datatype: Datatype): boolean {
  const half = halfRange(datatype);
  const zero = datatype.kind === 'u' ? half : 0;
  const sorted = values.toSorted();
  const [lowest, highest] = [sorted[0], sorted[sorted.length - 1]];
  const bottom = shareOf(values, (value) => value === zero - half);
  const top = shareOf(values, (value) => value === highest && value > zero + 0.9 * half);
  const outer = shareOf(values, (value) => Math.abs(value - zero) > 0.9 * half && value > lowest && value < highest);
  const inner = shareOf(values, (value) => Math.abs(value - zero) < 0.1 * half);
  const middling = shareOf(values, (value) => Math.abs(value - zero) < 0.75 * half);
  const isSilenceAtOneEnd = bottom > 0.6 && top < bottom / 10;
  return (
    isSilenceAtOneEnd || (outer > 0.15 && outer > 8 * inner && highest - lowest > 1.99 * half && outer > 0.3 * middling)
  );
}

/** A float's lowest byte takes every value, or is always 0. A tone at a quarter of the rate repeats a few others there. */
function hasFloatLowBytes(probe: Uint8Array, { bigEndian }: Datatype): boolean {
  const lowBytes = probe.filter((byte, index) => index % 4 === (bigEndian ? 3 : 0) && byte !== 0);
  return new Set(lowBytes).size >= Math.min(200, lowBytes.length / 3);
}

function integerMismatch(probe: Uint8Array, datatype: Datatype): string | undefined {
  const floats = { ...datatype, kind: 'f', bytes: 4 } as const;
  const asFloats = decode(probe, floats);
  // Integers of one size and sign can pass for floats, but not small ones of both signs with this many values.
  const isVaried =
    shareOf(asFloats, (value) => value < 0) > 0.05 * shareOf(asFloats, Boolean) && new Set(asFloats).size > MIN_VALUES;
  if (
    isVaried &&
    hasFloatLowBytes(probe, floats) &&
    !asFloats.some(Number.isNaN) &&
    looksLikeFloats(asFloats, 1e-25, 1e5)
  ) {
    return `its bytes look like floating-point numbers. Try --datatype ${datatypeName(floats)}`;
  }
  const values = decode(probe, datatype);
  if (hasWrongSign(values, datatype)) {
    const [kind, word] = datatype.kind === 'u' ? (['i', 'signed'] as const) : (['u', 'unsigned'] as const);
    const other = datatypeName({ ...datatype, kind });
    return `its values crowd the ends of the range, so they look ${word}. Try --datatype ${other}`;
  }
  const swapped = { ...datatype, bigEndian: !datatype.bigEndian };
  const zero = datatype.kind === 'u' ? halfRange(datatype) : 0;
  // Samples with a zero low byte also shrink when swapped, but they lose their sign. Clipped ones shrink too.
  const asSwapped = decode(probe, swapped);
  const keepsSign = shareOf(asSwapped, (value) => value < zero) > 0.05;
  const shrinks = typicalSize(asSwapped, zero) < typicalSize(values, zero) / 4 ** (datatype.bytes - 1);
  const isClipped = shareOf(values, (value) => Math.abs(value - zero) >= halfRange(datatype) - 1) > 0.1;
  if (datatype.bytes > 1 && keepsSign && !isClipped && shrinks && new Set(values).size > MIN_LEVELS) {
    return `its bytes look as if they are in the other order. Try --datatype ${datatypeName(swapped)}`;
  }
  return undefined;
}

export async function checkDatatype(bytes: Bytes, datatype: Datatype): Promise<void> {
  const probe = await bytes.read(0, PROBE_BYTES);
  if (probe.length < MIN_VALUES * datatype.bytes) return;
  const mismatch = datatype.kind === 'f' ? floatMismatch(probe, datatype) : integerMismatch(probe, datatype);
  if (mismatch) {
    throw new InputError(
      `it does not look like ${datatypeName(datatype)}: ${mismatch}, or --skip-checks to read it as it is`,
    );
  }
}
