/** Real samples to complex ones with no mirror image. */
import { peakComponentOf } from './arithmetic.js';
import { fft, fftSize, inverseFft } from './fft.js';
import type { Iq } from './iq.js';

/** The Hilbert filter's reach on each side. The mirror is 70 dB down from 0.3% of the rate to 49.7%. */
export const HILBERT_REACH = 512;
const LONGEST_FFT = 8192;
/** No carrier of interest stays at exactly zero for this long. */
const SILENT_RUN = 8;
const workArea = new Float32Array(2 * LONGEST_FFT);
const responses = new Map<number, Float32Array>();

/** The filter is odd, so its response is imaginary. This is that part, divided by the size for the inverse FFT. */
function responseFor(size: number): Float32Array {
  let response = responses.get(size);
  if (!response) {
    const taps = new Float32Array(2 * size);
    for (let lag = 1; lag < HILBERT_REACH; lag += 2) {
      const angle = (Math.PI * lag) / HILBERT_REACH;
      const blackman = 0.42 + 0.5 * Math.cos(angle) + 0.08 * Math.cos(2 * angle);
      taps[2 * lag] = (2 * blackman) / (Math.PI * lag);
      taps[2 * (size - lag)] = -taps[2 * lag];
    }
    fft(taps);
    response = Float32Array.from({ length: size }, (_, bin) => taps[2 * bin + 1] / size);
    responses.set(size, response);
  }
  return response;
}

/** Sets Q to 0 wherever I is silent, since the transform's tails would otherwise lengthen a noise-free pulse. */
function keepSilence(padded: Float32Array, samples: Iq): void {
  const count = samples.length >>> 1;
  let run = 0;
  for (let index = -SILENT_RUN; index <= count + SILENT_RUN; index++) {
    if (padded[HILBERT_REACH + index] === 0 && index < count + SILENT_RUN) run++;
    else {
      if (run >= SILENT_RUN && index > 0) samples.fill(0, 2 * Math.max(0, index - run), 2 * index);
      run = 0;
    }
  }
}

/**
 * Fills `samples` with the analytic signal, whose I is the samples themselves. `padded` has `HILBERT_REACH` more samples at each end, so
 * that blocks join without a seam. The filter is real, so one complex FFT carries two stretches at once.
 */
export function analyticSignal(padded: Float32Array, samples: Iq): Iq {
  const count = padded.length - 2 * HILBERT_REACH;
  const size = Math.min(LONGEST_FFT, fftSize(Math.ceil(count / 2) + 2 * HILBERT_REACH));
  const hop = size - 2 * HILBERT_REACH;
  const response = responseFor(size);
  const work = workArea.subarray(0, 2 * size);
  for (let start = 0; start < count; start += 2 * hop) {
    for (const half of [0, 1]) {
      const from = start + half * hop;
      const present = Math.max(0, Math.min(size, padded.length - from));
      for (let index = 0; index < present; index++) work[2 * index + half] = padded[from + index];
      for (let index = present; index < size; index++) work[2 * index + half] = 0;
    }
    fft(work);
    for (let bin = 0; bin < size; bin++) {
      const re = work[2 * bin];
      work[2 * bin] = -work[2 * bin + 1] * response[bin];
      work[2 * bin + 1] = re * response[bin];
    }
    inverseFft(work);
    for (const half of [0, 1]) {
      const from = start + half * hop;
      const end = Math.min(count, from + hop);
      for (let index = from, at = 2 * HILBERT_REACH + half; index < end; index++, at += 2) {
        samples[2 * index] = padded[HILBERT_REACH + index];
        samples[2 * index + 1] = work[at];
      }
    }
  }
  keepSilence(padded, samples);
  return samples;
}

/** Averaging lifts a slow pulse out of noise, and removes any carrier that is faster. */
const AVERAGING_LENGTHS = [1, 4, 16, 64];
/** Less of the peak than this after averaging is only what leaks through of a carrier. */
const MIN_SURVIVING_SHARE = 0.05;
const MIN_FLAT_SAMPLES = 6;
const MEDIAN_POINTS = 255;

/** Whether nearly all the large values have one size and keep their sign, and do not cancel as a clipped carrier's do. */
function isFlatTopped(values: Float32Array, peak: number): boolean {
  let top = 0;
  let middling = 0;
  let held = 0;
  let balance = 0;
  for (let index = 0; index < values.length; index++) {
    const size = Math.abs(values[index]);
    if (size > 0.6 * peak) {
      top++;
      balance += Math.sign(values[index]);
      if (values[index] * values[index + 1] > 0.3 * peak * peak) held++;
    } else if (size > 0.3 * peak) middling++;
  }
  // A sinusoid has 36 middling values for each 100 at the top.
  return top >= MIN_FLAT_SAMPLES && middling < 0.12 * top && held > 0.7 * top && Math.abs(balance) > 0.06 * top;
}

/**
 * Whether real samples are pulses with no carrier: a video signal, or a generator's I with no Q. They have no mirror
 * image to remove, and a Hilbert transform would only smear their edges.
 */
export function isBaseband(values: Float32Array): boolean {
  let firstPeak: number | undefined;
  return AVERAGING_LENGTHS.some((length) => {
    const averages = averagesAboutMedian(values, length);
    const peak = peakComponentOf(averages);
    firstPeak ??= peak;
    return firstPeak === 0 || (peak > MIN_SURVIVING_SHARE * firstPeak && isFlatTopped(averages, peak));
  });
}

function averagesAboutMedian(values: Float32Array, length: number): Float32Array {
  const averages = new Float32Array(Math.floor(values.length / length));
  for (let index = 0; index < averages.length; index++) {
    let sum = 0;
    for (let at = index * length; at < (index + 1) * length; at++) sum += values[at];
    averages[index] = sum / length;
  }
  const stride = Math.ceil(averages.length / MEDIAN_POINTS) | 1;
  const spread = new Float32Array(Math.ceil(averages.length / stride)).map((_, index) => averages[index * stride]);
  const median = spread.sort()[spread.length >> 1];
  for (let index = 0; index < averages.length; index++) averages[index] -= median;
  return averages;
}
