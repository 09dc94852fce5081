/** Brings a region to a known scale, and takes out the receiver's DC offset. */
import { peakComponentOf } from '../../dsp/arithmetic.js';
import { type Iq, sampleCount } from '../../dsp/iq.js';
import { medianOf } from '../../dsp/statistics.js';

export interface Levelled {
  /** A copy, whose largest I or Q is 1 unless it is silent. */
  readonly samples: Iq;
  /** The power of the offset that was taken out, on the new scale. */
  readonly offsetPower: number;
}

/** An offset must show in nearly all of so many blocks. A pulse at 0 Hz leaves some of them empty. */
const BLOCKS = 24;
const LEAST_BLOCK_SAMPLES = 8;
const AGREEING_SHARE = 0.95;
/** Pulses may sway the mean of up to this share of the blocks, which then cannot vote. */
const SWAYED_SHARE = 0.4;

function steadyOffset(samples: Iq): readonly [re: number, im: number] {
  const count = sampleCount(samples);
  if (count < BLOCKS * LEAST_BLOCK_SAMPLES) return [0, 0];
  const means = Array.from({ length: BLOCKS }, (_, block) => {
    const [first, end] = [Math.floor((block * count) / BLOCKS), Math.floor(((block + 1) * count) / BLOCKS)];
    let re = 0;
    let im = 0;
    for (let index = first; index < end; index++) {
      re += samples[2 * index];
      im += samples[2 * index + 1];
    }
    return [re / (end - first), im / (end - first)];
  });
  const [re, im] = [0, 1].map((part) => medianOf(means.map((mean) => mean[part])));
  const size = Math.hypot(re, im);
  const agreeing = means.filter((mean) => Math.hypot(mean[0] - re, mean[1] - im) < 0.5 * size).length;
  const empty = means.filter((mean) => Math.hypot(mean[0], mean[1]) < 0.5 * size).length;
  const opposed = means.filter((mean) => Math.hypot(mean[0] + re, mean[1] + im) < 0.5 * size).length;
  const isSteady = agreeing >= (1 - SWAYED_SHARE) * BLOCKS && empty + opposed <= (1 - AGREEING_SHARE) * BLOCKS;
  return isSteady ? [re, im] : [0, 0];
}

export function level(raw: Iq): Levelled {
  const [re, im] = steadyOffset(raw);
  const samples = new Float32Array(raw.length);
  for (let index = 0; index < raw.length; index += 2) {
    samples[index] = raw[index] - re;
    samples[index + 1] = raw[index + 1] - im;
  }
  // What is left of a bare offset is rounding, which must not be scaled up into a signal.
  const peak = Math.max(peakComponentOf(samples), 0.01 * Math.hypot(re, im)) || 1;
  for (let index = 0; index < samples.length; index++) samples[index] /= peak;
  return { samples, offsetPower: (re * re + im * im) / peak ** 2 };
}
