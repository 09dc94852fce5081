/** What a real receiver does after its filter: IQ imbalance, a DC spur, clipping and quantisation. */

import type { FrontEnd } from '../compiler/program.js';
import { dbToAmplitude } from '../dsp/arithmetic.js';
import type { Iq } from '../dsp/iq.js';
import type { Draws } from './draws.js';

const FRONT_END_VALUES = ['offset', 'passband', 'iq_gain', 'iq_phase', 'dc', 'clip', 'bits'] as const;
export type DrawnFrontEnd = Partial<Record<keyof FrontEnd, number>>;

export function drawFrontEnd(frontEnd: FrontEnd, draws: Draws): DrawnFrontEnd {
  return draws.values(FRONT_END_VALUES, frontEnd);
}

/** Q is made `gainDb` stronger than I and turned by `phaseDeg`. Their total power stays as it was. */
export function unbalance(samples: Iq, gainDb: number, phaseDeg: number): void {
  const ratio = dbToAmplitude(gainDb);
  const iGain = Math.sqrt(2 / (1 + ratio ** 2));
  const qFromQ = iGain * ratio * Math.cos((phaseDeg * Math.PI) / 180);
  const qFromI = -iGain * ratio * Math.sin((phaseDeg * Math.PI) / 180);
  for (let index = 0; index < samples.length; index += 2) {
    samples[index + 1] = qFromQ * samples[index + 1] + qFromI * samples[index];
    samples[index] *= iGain;
  }
}

export function addConstant(samples: Iq, amplitude: number, phaseCycles: number): void {
  const re = amplitude * Math.cos(2 * Math.PI * phaseCycles);
  const im = amplitude * Math.sin(2 * Math.PI * phaseCycles);
  for (let index = 0; index < samples.length; index += 2) {
    samples[index] += re;
    samples[index + 1] += im;
  }
}

export function clip(samples: Iq, limit: number): void {
  for (let index = 0; index < samples.length; index++) {
    if (Math.abs(samples[index]) > limit) samples[index] = Math.sign(samples[index]) * limit;
  }
}

/** Rounds I and Q to the middles of 2^bits equal steps across ±fullScale. Exact silence stays silent. */
export function quantise(samples: Iq, bits: number, fullScale: number): void {
  const highest = 2 ** (bits - 1) - 1;
  const step = fullScale / (highest + 1);
  for (let index = 0; index < samples.length; index++) {
    const value = samples[index];
    let level = Math.floor(value / step);
    if (level > highest) level = highest;
    if (level < -highest - 1) level = -highest - 1;
    if (value !== 0) samples[index] = (level + 0.5) * step;
  }
}
