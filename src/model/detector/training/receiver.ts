/** What a path and a cheap radio do to a training chunk. */
import { addInto, multiplyBy, peakComponentOf } from '../../../dsp/arithmetic.js';
import { fft, inverseFft } from '../../../dsp/fft.js';
import { dbToPower, type Iq, sliceIq } from '../../../dsp/iq.js';
import { writeTone } from '../../../dsp/phasor.js';
import type { Random } from '../../../dsp/random.js';
import { addConstant, clip, unbalance } from '../../../synth/front-end.js';
import { CANVAS_SAMPLES, meanPowerOf } from './clutter.js';

const response = new Float32Array(2 * CANVAS_SAMPLES);
const echo = new Float32Array(2 * CANVAS_SAMPLES);

/** Up to four echoes, within 3 µs, and often a filter that rolls off before the band's edges. */
export function colour(canvas: Iq, random: Random): void {
  const longestDelay = random.logUniform(1, 60);
  writeTone(response, 0, 0, 1 / CANVAS_SAMPLES);
  for (let left = random.integer(0, 4); left > 0; left--) {
    const delay = Math.ceil(random.uniform(0, longestDelay));
    writeTone(echo, -delay / CANVAS_SAMPLES, random.uniform(), random.uniform(0.1, 0.9) / CANVAS_SAMPLES);
    addInto(response, echo);
  }
  if (random.uniform() < 0.5) {
    const corner = random.uniform(0.2, 0.5) * CANVAS_SAMPLES;
    for (let bin = 0; bin < CANVAS_SAMPLES; bin++) {
      const squared = (Math.min(bin, CANVAS_SAMPLES - bin) / corner) ** 2;
      const gain = 1 / (1 + squared * squared * squared * squared);
      response[2 * bin] *= gain;
      response[2 * bin + 1] *= gain;
    }
  }
  fft(canvas);
  multiplyBy(canvas, response);
  inverseFft(canvas);
}

const otherPath = new Float32Array(2 * CANVAS_SAMPLES);

/** The path changes within the canvas: another sender takes over, or a packet goes from one antenna to several. */
export function colourInTwoParts(canvas: Iq, random: Random): void {
  otherPath.set(canvas);
  colour(canvas, random);
  colour(otherPath, random);
  canvas.set(sliceIq(otherPath, 0, random.integer(0, CANVAS_SAMPLES)));
}

/** As the readers present a real recording: with nothing at negative frequencies. */
export function keepOneSide(canvas: Iq): void {
  fft(canvas);
  sliceIq(canvas, CANVAS_SAMPLES / 2, CANVAS_SAMPLES).fill(0);
  inverseFft(canvas);
}

/** `floorPower` is that of the quietest stretch. Steps may be so coarse that idle noise is mostly zeros. */
export function digitise(chunk: Iq, floorPower: number, coarsestStep: number, random: Random): void {
  if (random.uniform() < 0.25) unbalance(chunk, random.uniform(-1, 1), random.uniform(-6, 6));
  if (random.uniform() < 0.12) {
    const rms = Math.sqrt(meanPowerOf(chunk));
    clip(chunk, Math.max(1.5 * rms, peakComponentOf(chunk) * random.uniform(0.35, 0.9)));
  }
  if (random.uniform() < 0.4) {
    addConstant(chunk, Math.sqrt(floorPower * dbToPower(random.uniform(-15, 30))), random.uniform());
  }
  const step = Math.min(coarsestStep, Math.sqrt(floorPower) * random.logUniform(0.3, 6));
  if (random.uniform() < 0.15 && step > 0) {
    for (let index = 0; index < chunk.length; index++) chunk[index] = step * Math.round(chunk[index] / step);
  }
}
