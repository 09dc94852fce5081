/** The two scales on which powers are shown to the network. Both take a ratio to the suspect's own power. */

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);
const BITS_OF_ONE = 127 * 2 ** 23;
/** One unit is 15 dB. */
const OCTAVES_PER_UNIT = 5;
/** Beyond 45 dB, how much further makes no difference. */
const MOST_LEVEL = 3;
const MOST_AMPLITUDE = 2;

/** Quicker than Math.min and Math.max, which must also look out for NaN and −0. */
export function within(value: number, limit: number): number {
  if (value > limit) return limit;
  if (value < -limit) return -limit;
  return value;
}

/** A logarithm, for surroundings that may be far weaker or stronger. A float's bits are its logarithm within 0.3 dB. */
export function level(ratio: number): number {
  asFloat[0] = ratio;
  const units = (asBits[0] - BITS_OF_ONE) * (1 / (2 ** 23 * OCTAVES_PER_UNIT));
  return within(units, MOST_LEVEL);
}

/** An amplitude, for the suspect's own shape, so that a weighted sum is a matched filter. */
export function amplitude(ratio: number): number {
  return ratio < MOST_AMPLITUDE * MOST_AMPLITUDE ? Math.sqrt(ratio) : MOST_AMPLITUDE;
}

export function limitAmplitude(value: number): number {
  return within(value, MOST_AMPLITUDE);
}

/** Keeps a share defined where its whole is 0. */
export const TINY = 1e-30;
