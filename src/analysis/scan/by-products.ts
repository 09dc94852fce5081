/** Whether a signal that was found beside a pulse is only a by-product of it: a piece, a harmonic or an image. */
import { fftSize, spectrumOf } from '../../dsp/fft.js';
import type { Box } from '../../dsp/find/box.js';
import { type Capture, energyOf, type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { writePulse } from '../../synth/pulse.js';
import { MINOR_SHARE } from './cut-out.js';
import { keepBand } from './envelope.js';
import { bandGap, timeGap } from './groups.js';
import type { FoundPulse } from './marks.js';
import { lengthOf, type Patch, widthOf } from './outline.js';

/** A pulse that has been described, and where it lies in its region. */
export interface Described extends Patch {
  readonly pulse: FoundPulse;
}

/** A real transmitter and receiver add products below this share of a pulse's power. */
const SPURIOUS_SHARE = 0.003;
/** Beside a pulse with no sentence, or a clipped one, anything below this share may be its own. */
const DOUBTFUL_SHARE = 0.1;
/** A polytime code's harmonics below this share depend on the very samples at which its phase steps. */
const HARMONIC_SHARE = 0.04;
/** A signal is part of a sentence if taking the sentence away leaves less than this share of it. */
const LEFT_SHARE = 0.6;
/** The sentence's gain is measured afresh in blocks of this many samples. */
const GAIN_BLOCK = 512;

function energyInBand(samples: Iq, band: Box): number {
  const spectrum = spectrumOf(samples, fftSize(Math.max(16, sampleCount(samples))));
  keepBand(spectrum, band);
  return energyOf(spectrum) / sampleCount(spectrum);
}

/** Takes from `samples`, in place, as much of `model` as they hold. */
function subtractBestGain(samples: Iq, model: Iq): void {
  let re = 0;
  let im = 0;
  for (let index = 0; index < samples.length; index += 2) {
    re += (samples[index] * model[index] + samples[index + 1] * model[index + 1]) / sampleCount(model);
    im += (samples[index + 1] * model[index] - samples[index] * model[index + 1]) / sampleCount(model);
  }
  for (let index = 0; index < samples.length; index += 2) {
    samples[index] -= re * model[index] - im * model[index + 1];
    samples[index + 1] -= re * model[index + 1] + im * model[index];
  }
}

function isInSentence(region: Capture, signal: Patch, { pulse }: Described): boolean {
  const { sampleRateHz, centerHz } = region;
  const first = Math.max(signal.first, Math.ceil(pulse.start * sampleRateHz));
  const end = Math.min(signal.end, Math.floor((pulse.start + pulse.pw) * sampleRateHz));
  if (end <= first) return false;
  const rest = sliceIq(region.samples, first, end).slice();
  const model = new Float32Array(rest.length);
  writePulse(pulse, { sampleRateHz, centerHz, firstS: first / sampleRateHz - pulse.start }, model);
  for (let at = 0; at < end - first; at += GAIN_BLOCK) {
    subtractBestGain(sliceIq(rest, at, at + GAIN_BLOCK), sliceIq(model, at, at + GAIN_BLOCK));
  }
  const left = energyInBand(rest, signal) / (end - first) - signal.noisePower * widthOf(signal);
  return left < LEFT_SHARE * signal.power;
}

export function isByProduct(region: Capture, signal: Patch, owner: Described): boolean {
  const shared = 2 * signal.timeStep + owner.timeStep - timeGap(signal, owner);
  const share = signal.power / owner.power;
  if (shared <= 0 || shared < (share < SPURIOUS_SHARE ? 0.3 : 0.7) * lengthOf(signal)) return false;
  if (share < SPURIOUS_SHARE && lengthOf(signal) < 1.5 * lengthOf(owner) + 4 * signal.timeStep) return true;
  const isImage = bandGap(signal, { ...owner, low: -owner.high, high: -owner.low }) < 0 && share < MINOR_SHARE;
  if (isImage && lengthOf(signal) > 0.1 * lengthOf(owner)) return true;
  const { text, parts, marks, explained } = owner.pulse;
  const isInBand = bandGap(signal, owner) < 0.5 * widthOf(owner);
  if (text === null) return share < DOUBTFUL_SHARE || (bandGap(signal, owner) < 0 && share < 2);
  if (share < DOUBTFUL_SHARE && marks.includes('clipped')) return true;
  if (share < HARMONIC_SHARE && parts.some((part) => part.phasestate_num !== undefined)) return true;
  // What the sentence leaves unexplained of its own pulse lies near its band.
  if (isInBand && share * lengthOf(signal) < 2 * (1 - explained) * lengthOf(owner) && share < 2) return true;
  return isInSentence(region, signal, owner);
}
