/** The first look at a chunk: a coarse spectrogram, and the three places in it where a pulse is most likely. */

import type { Iq } from '../../dsp/iq.js';
import { writePower32 } from '../../dsp/power-32.js';

export const CHUNK_SAMPLES = 1024;
/** 1.6 µs at 20 MS/s: about a short pulse, a run of equal chips, or the time that a chirp spends in one bin. */
export const BINS = 32;
export const BIN_MASK = BINS - 1;
export const HOP = BINS / 2;
export const FRAMES = CHUNK_SAMPLES / HOP - 1;
export const SUSPECTS = 3;

/** Added to every cell, 100 dB below the chunk's power, so that a noise-free chunk divides by nothing smaller. */
const FLOOR = 1e-10;
const DC_BLOCKS = 9;
const LEVEL_BLOCKS = 7;
const FRAMES_PER_LEVEL_BLOCK = FRAMES / LEVEL_BLOCKS;
/** Scaled so that a tone of power 1 in the middle of a bin gives 1. */
const WINDOW = Float32Array.from(
  { length: BINS },
  (_, index) => (Math.sin((Math.PI * (index + 0.5)) / BINS) * Math.PI) / (2 * BINS),
);

/** The cell of the spectrogram that spans `frame` and the next one. */
export interface Suspect {
  frame: number;
  bin: number;
}

/** Reorders the values. An insertion sort beats the built-in one on so few. */
function medianOf(values: Float32Array): number {
  for (let sorted = 1; sorted < values.length; sorted++) {
    const value = values[sorted];
    let index = sorted;
    for (; index > 0 && values[index - 1] > value; index--) values[index] = values[index - 1];
    values[index] = value;
  }
  return values[values.length >> 1];
}

/** The chunk with its power scaled to 1 and its DC removed. */
const samples = new Float32Array(2 * CHUNK_SAMPLES);
/** By frame, then by bin in the FFT's order. */
const power = new Float32Array(FRAMES * BINS);
const frameTotals = new Float32Array(FRAMES);
/** Each bin's usual power, which a pulse shorter than half the chunk does not raise. */
const binLevels = new Float32Array(BINS);
const suspects: readonly Suspect[] = Array.from({ length: SUSPECTS }, () => ({ frame: 0, bin: 0 }));

/** For each frame, the best bin by one measure, and its score. */
function ranking(): { scores: Float32Array; bins: Uint8Array } {
  return { scores: new Float32Array(FRAMES - 1), bins: new Uint8Array(FRAMES - 1) };
}
/** The strongest cell, the one that stands out most, and the middle of the strongest track. */
const RANKINGS = [ranking(), ranking(), ranking()] as const;
/** Each frame's strongest cell against its bin's usual level. */
const unusual = new Float32Array(FRAMES - 1);
/** One over four times each bin's smoothed level. */
const whitening = new Float32Array(BINS);

/** What `surveyChunk` last found. The arrays are reused, since a sensor surveys 20,000 chunks a second. */
export const survey = {
  samples,
  power,
  frameTotals,
  binLevels,
  whitening,
  loudest: RANKINGS[0].scores,
  unusual,
  suspects,
} as const;

const blockSumsI = new Float32Array(DC_BLOCKS);
const blockSumsQ = new Float32Array(DC_BLOCKS);

/** The DC is the median of a few blocks' means, so that a pulse at the centre frequency does not count towards it. */
function normalise(chunk: Iq): void {
  const blockSamples = Math.floor(CHUNK_SAMPLES / DC_BLOCKS);
  let energy = 0;
  for (let block = 0, index = 0; block < DC_BLOCKS; block++) {
    const end = block === DC_BLOCKS - 1 ? chunk.length : index + 2 * blockSamples;
    const count = (end - index) / 2;
    let sumI = 0;
    let sumQ = 0;
    for (; index < end; index += 2) {
      const i = chunk[index];
      const q = chunk[index + 1];
      sumI += i;
      sumQ += q;
      energy += i * i + q * q;
    }
    blockSumsI[block] = sumI / count;
    blockSumsQ[block] = sumQ / count;
  }
  if (!(energy > 0 && energy < Infinity)) {
    samples.fill(0);
    return;
  }
  const scale = Math.sqrt(CHUNK_SAMPLES / energy);
  const dcI = medianOf(blockSumsI);
  const dcQ = medianOf(blockSumsQ);
  for (let index = 0; index < 2 * CHUNK_SAMPLES; index += 2) {
    samples[index] = (chunk[index] - dcI) * scale;
    samples[index + 1] = (chunk[index + 1] - dcQ) * scale;
  }
}

const binBlocks = new Float32Array(LEVEL_BLOCKS);

function transform(): void {
  for (let frame = 0; frame < FRAMES; frame++) {
    frameTotals[frame] = writePower32(samples, HOP * frame, WINDOW, FLOOR, power, frame * BINS);
  }
  for (let bin = 0; bin < BINS; bin++) {
    for (let block = 0, cell = bin; block < LEVEL_BLOCKS; block++) {
      let sum = 0;
      for (let left = FRAMES_PER_LEVEL_BLOCK; left > 0; left--, cell += BINS) sum += power[cell];
      binBlocks[block] = sum;
    }
    binLevels[bin] = medianOf(binBlocks) / FRAMES_PER_LEVEL_BLOCK;
  }
}

function rankCells(): void {
  const [loudest, prominent] = RANKINGS;
  // A bin's level is rough, so it is averaged with its neighbours'.
  for (let bin = 0; bin < BINS; bin++) {
    whitening[bin] = 1 / (2 * binLevels[bin] + binLevels[(bin + 1) % BINS] + binLevels[(bin + BINS - 1) % BINS]);
  }
  let loudestBin = 0;
  let unusualBin = 0;
  for (let frame = 0; frame < FRAMES - 1; frame++) {
    // Starting from the last frame's best bins, the comparisons below seldom hold, so the processor guesses them right.
    const row = frame * BINS;
    let loudestPower = power[row + loudestBin] + power[row + BINS + loudestBin];
    let unusualPower = (power[row + unusualBin] + power[row + BINS + unusualBin]) * whitening[unusualBin];
    let whitenedTotal = 0;
    for (let bin = 0, cell = row; bin < BINS; bin++, cell++) {
      const pair = power[cell] + power[cell + BINS];
      const whitened = pair * whitening[bin];
      if (pair > loudestPower) {
        loudestPower = pair;
        loudestBin = bin;
      }
      if (whitened > unusualPower) {
        unusualPower = whitened;
        unusualBin = bin;
      }
      whitenedTotal += whitened;
    }
    loudest.scores[frame] = loudestPower;
    loudest.bins[frame] = loudestBin;
    unusual[frame] = unusualPower;
    // Halfway between trusting the bin's usual level and trusting the rest of the frame.
    prominent.scores[frame] = unusualPower / Math.sqrt(whitenedTotal);
    prominent.bins[frame] = unusualBin;
  }
}

/** Long pulses are looked for in sums of this many frames, three sums at a time: 10 µs at 20 MS/s. */
const STRIDE_FRAMES = 4;
const STRIDES = Math.floor((FRAMES - 1) / STRIDE_FRAMES);
/** Bins a stride by which a track may drift either way, which spans chirps of up to 0.5 MHz/µs. */
const DRIFT_BINS = 2;
const strides = new Float32Array(STRIDES * BINS);

/** A pulse that is too faint for any one cell still raises the sum along its track. */
function rankTracks(): void {
  const { scores, bins } = RANKINGS[2];
  scores.fill(0);
  for (let stride = 0; stride < STRIDES; stride++) {
    const first = (stride * STRIDE_FRAMES + 1) * BINS;
    const row = stride * BINS;
    let total = 0;
    for (let bin = 0, cell = first; bin < BINS; bin++, cell++) {
      const sum = (power[cell] + power[cell + BINS] + power[cell + 2 * BINS] + power[cell + 3 * BINS]) * whitening[bin];
      strides[row + bin] = sum;
      total += sum;
    }
    // Each bin takes in half of its neighbours, where a chirp or a phase code also has power.
    const scale = 1 / total;
    const lowest = strides[row];
    let below = strides[row + BIN_MASK];
    for (let bin = 0; bin < BINS; bin++) {
      const own = strides[row + bin];
      strides[row + bin] = (own + 0.4 * (below + (bin < BIN_MASK ? strides[row + bin + 1] : lowest))) * scale;
      below = own;
    }
  }
  for (let stride = 1; stride < STRIDES - 1; stride++) {
    const row = stride * BINS;
    let best = 0;
    let bestBin = 0;
    for (let bin = 0; bin < BINS; bin++) {
      const up = (bin + DRIFT_BINS) & BIN_MASK;
      const down = (bin - DRIFT_BINS) & BIN_MASK;
      const level = strides[row - BINS + bin] + strides[row + BINS + bin];
      const rising = strides[row - BINS + down] + strides[row + BINS + up];
      const falling = strides[row - BINS + up] + strides[row + BINS + down];
      const needed = best - strides[row + bin];
      if (level > needed || rising > needed || falling > needed) {
        best = strides[row + bin] + Math.max(level, rising, falling);
        bestBin = bin;
      }
    }
    const frame = stride * STRIDE_FRAMES + 2;
    scores[frame] = best;
    bins[frame] = bestBin;
  }
}

function isNearEarlierSuspect(count: number, frame: number, bin: number): boolean {
  for (let earlier = 0; earlier < count; earlier++) {
    const binsApart = (bin - suspects[earlier].bin + BINS + 1) % BINS;
    if (Math.abs(frame - suspects[earlier].frame) <= 2 && binsApart <= 2) return true;
  }
  return false;
}

/** Fills `survey` from `CHUNK_SAMPLES` samples. Their scale makes no difference. */
export function surveyChunk(chunk: Iq): void {
  normalise(chunk);
  transform();
  rankCells();
  rankTracks();
  for (let rank = 0; rank < SUSPECTS; rank++) {
    const { scores, bins } = RANKINGS[rank];
    let best = -1;
    for (let frame = 0; frame < scores.length; frame++) {
      if (scores[frame] <= best || isNearEarlierSuspect(rank, frame, bins[frame])) continue;
      best = scores[frame];
      suspects[rank].frame = frame;
      suspects[rank].bin = bins[frame];
    }
  }
}

/** The sample in the middle of a suspect's two frames. */
export function sampleOf({ frame }: Suspect): number {
  return frame * HOP + (HOP + BINS) / 2;
}

/** In cycles per sample, from −0.5 up. */
export function frequencyOf({ bin }: Suspect): number {
  return (bin < BINS / 2 ? bin : bin - BINS) / BINS;
}
