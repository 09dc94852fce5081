/** The noise level of a short capture whose pulse may fill most of its time or its band. */
import { nextPowerOfTwo } from '../fft.js';
import { type Iq, sampleCount } from '../iq.js';
import type { SpectrogramShape } from '../stft.js';

/** A clean capture counts as having this much noise, relative to its mean power, so that ratios stay finite. */
const CLEAN_FLOOR = 1e-7;
/** The mean of exponential values over their geometric mean, e^γ, with the bias of the quick logarithm below. */
const MEAN_OVER_GEOMETRIC = 1.781 * 2 ** 0.0573;
/** A bin this far below the upper quartile is outside the receiver's band, or in a real signal's empty half. */
const DEAD_BIN_SHARE = 0.3;
/** E|x|⁴ / (E|x|²)² is 2 for noise and 1 for a pulse that fills the capture. */
const STEADY_KURTOSIS = 1.5;
const QUIET_BLOCKS = 16;

/** Square cells, with windows that do not overlap. */
export function surveyShape(samples: Iq): SpectrogramShape {
  const bins = nextPowerOfTwo(Math.max(2, Math.sqrt(sampleCount(samples))));
  return { bins, window: bins, frames: Math.ceil(sampleCount(samples) / bins) };
}

/** Each bin's level over time. A geometric mean is barely moved by a pulse that only passes through the bin. */
function binLevels(survey: Float32Array, { frames, bins }: SpectrogramShape): Float64Array {
  // A float's bits, read as an integer, are nearly its logarithm.
  const bits = new Int32Array(survey.buffer, survey.byteOffset, survey.length);
  const sums = new Float64Array(bins);
  for (let frame = 0; frame < frames; frame++) {
    for (let bin = 0; bin < bins; bin++) sums[bin] += bits[frame * bins + bin];
  }
  return sums.map((sum) => MEAN_OVER_GEOMETRIC * 2 ** (sum / frames / 2 ** 23 - 127));
}

/** An upper bound from the quietest stretch of time. */
function quietestPower(power: Float32Array): number {
  const length = Math.ceil(power.length / QUIET_BLOCKS);
  let quietest = Infinity;
  for (let first = 0; first + length <= power.length; first += length) {
    let sum = 0;
    for (let index = first; index < first + length; index++) sum += power[index];
    quietest = Math.min(quietest, sum / length);
  }
  return quietest * (1 + 4 / Math.sqrt(length)) ** 2;
}

/** Noise power per sample, as if the receiver's pass band filled the sampled band. */
export function noiseFloor(power: Float32Array, survey: Float32Array, shape: SpectrogramShape): number {
  const levels = binLevels(survey, shape).sort();
  const upperQuartile = levels[Math.floor(0.75 * levels.length)];
  const live = levels.filter((level) => level >= DEAD_BIN_SHARE * upperQuartile);
  let noise = Math.min(live[live.length >> 1], (quietestPower(power) * levels.length) / live.length);

  let second = 0;
  let fourth = 0;
  for (let index = 0; index < power.length; index++) {
    second += power[index];
    fourth += power[index] * power[index];
  }
  const mean = second / power.length;
  const kurtosis = fourth / power.length / mean ** 2;
  // The M2M4 estimate for a constant envelope (Pauluzzi and Beaulieu, IEEE Trans. Commun., 2000).
  if (kurtosis < STEADY_KURTOSIS) noise = Math.min(noise, mean * (1 - Math.sqrt(2 - kurtosis)));
  return Math.max(noise, CLEAN_FLOOR * mean, Number.MIN_VALUE);
}
