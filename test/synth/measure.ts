// What the physics tests measure with. None of it shares code with the synthesiser, except the FFT.
import { compileOrThrow } from '../../src/compiler/compile.js';
import { selectBlocks, selectDataset } from '../../src/compiler/select.js';
import { spectrumOf } from '../../src/dsp/fft.js';
import { Rendering } from '../../src/synth/rendering.js';

export const render = (text, options = {}) => new Rendering(selectBlocks(compileOrThrow(text)), options);
export const samplesOf = (text, options = {}) => render(text, options).window();
export const datasetOf = (body) => selectDataset(compileOrThrow(`dataset test { ${body} }`));

export const db = (power) => 10 * Math.log10(power);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const magnitudeAt = (samples, n) => Math.hypot(samples[2 * n], samples[2 * n + 1]);
export const phaseAt = (samples, n) => Math.atan2(samples[2 * n + 1], samples[2 * n]);
export const wrapped = (radians) => Math.atan2(Math.sin(radians), Math.cos(radians));

export function meanPower(samples, first = 0, end = samples.length / 2) {
  let energy = 0;
  for (let index = 2 * first; index < 2 * end; index++) energy += samples[index] ** 2;
  return energy / (end - first);
}

/** In cycles per sample, between samples n and n + 1. */
export const frequencyAt = (samples, n) => wrapped(phaseAt(samples, n + 1) - phaseAt(samples, n)) / (2 * Math.PI);

/** The sum of a[n + lag]·conj(b[n]), as [re, im]. */
export function correlation(a, b, lag = 0) {
  let re = 0;
  let im = 0;
  for (let n = 0; n < Math.min(b.length / 2, a.length / 2 - lag); n++) {
    const at = 2 * (n + lag);
    re += a[at] * b[2 * n] + a[at + 1] * b[2 * n + 1];
    im += a[at + 1] * b[2 * n] - a[at] * b[2 * n + 1];
  }
  return [re, im];
}

export function phasors(count, radiansAt) {
  return Float32Array.from({ length: 2 * count }, (_, index) =>
    (index % 2 ? Math.sin : Math.cos)(radiansAt(index >> 1)),
  );
}

/** The power of the steady tone at a frequency in cycles per sample. */
export function tonePower(samples, frequency) {
  const count = samples.length / 2;
  const tone = phasors(count, (n) => 2 * Math.PI * frequency * n);
  return (Math.hypot(...correlation(samples, tone)) / count) ** 2;
}

/** The mean power between two frequencies, in cycles per sample. */
export function bandPower(samples, low, high) {
  const spectrum = spectrumOf(samples);
  const size = spectrum.length / 2;
  let energy = 0;
  for (let bin = Math.ceil(low * size); bin < high * size; bin++)
    energy += magnitudeAt(spectrum, (bin + size) % size) ** 2;
  return energy / size / (samples.length / 2);
}

export function largestDifference(a, b) {
  if (a.length !== b.length) return Infinity;
  return a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
}
