import { energyOf } from '../../../src/dsp/iq.js';
import { Random } from '../../../src/dsp/random.js';
import { synthesisePulse } from '../../../src/synth/pulse.js';
import { pulseOf } from '../../compiler/helpers.js';

export const RECEIVER = { sampleRateHz: 100e6, centerHz: 0 };
export const MARGIN = 300;

/** Samples between two margins, with noise unless the SNR is left out. */
export function padded(pulse, snrDb?, seed = 1, receiver = RECEIVER) {
  const samples = new Float32Array(pulse.length + 4 * MARGIN);
  samples.set(pulse, 2 * MARGIN);
  const power = energyOf(pulse) / (pulse.length / 2);
  if (snrDb !== undefined) new Random(seed).addNoise(samples, power / 10 ** (snrDb / 10));
  return { ...receiver, samples };
}

export function captureOf(sentence, snrDb?, seed = 1, receiver = RECEIVER) {
  return padded(synthesisePulse(pulseOf(sentence), receiver), snrDb, seed, receiver);
}

/** Each sample times a gain and a turn that depend on how far through the pulse it is. */
export function shaped(samples, gainAt, cyclesAt = (_fraction) => 0) {
  return samples.map((value, at) => {
    const fraction = (at >> 1) / (samples.length / 2);
    const radians = 2 * Math.PI * cyclesAt(fraction);
    const turned = at % 2 === 0 ? -samples[at + 1] : samples[at - 1];
    return gainAt(fraction) * (value * Math.cos(radians) + turned * Math.sin(radians));
  });
}

/** Stands in for the network, with the given sentences as its guesses. */
export function proposerOf(...sentences) {
  const proposals = sentences.map((text, rank) => ({
    pulse: pulseOf(text),
    startS: (MARGIN + 15) / RECEIVER.sampleRateHz,
    logProbability: -rank,
  }));
  return { propose: async () => proposals };
}
