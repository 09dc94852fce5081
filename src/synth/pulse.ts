/** One ideal pulse: its parts' phase laws laid in sequence, multiplied and put on their carriers. */
import { layersOf, type Pulse, sweepSign, valuesOf } from '../compiler/pulse.js';
import type { Iq, Receiver } from '../dsp/iq.js';
import { writePhasors } from '../dsp/phasor.js';
import { EDGE_TOLERANCE, PHASE_LAWS } from './laws.js';

/** Instants `firstS + n / sampleRateHz` after the pulse's start. They must lie within the pulse. */
export interface Sampling extends Receiver {
  readonly firstS?: number;
}

/** A block this long stays in the processor's cache, and bounds the memory that a long pulse needs. */
const BLOCK_SAMPLES = 16_384;
const partCycles = new Float64Array(BLOCK_SAMPLES);
const blockCycles = new Float64Array(BLOCK_SAMPLES);

/** How many instants `n / sampleRateHz` come before `durationS`. */
export function samplesWithin(durationS: number, sampleRateHz: number): number {
  return Math.max(0, Math.ceil(durationS * sampleRateHz * (1 - Number.EPSILON * 4) - EDGE_TOLERANCE));
}

/** Writes the pulse's whole phase in cycles, carrier included, at each instant. */
export function writePulsePhase(pulse: Pulse, sampling: Sampling, cycles: Float64Array): void {
  const { sampleRateHz, centerHz, firstS = 0 } = sampling;
  cycles.fill(0);
  for (const [layerIndex, layer] of layersOf(pulse.parts).entries()) {
    const durationS = pulse.pw / layer.length;
    let carriedCycles = 0;
    let from = 0;
    for (const [partIndex, part] of layer.entries()) {
      const partStartS = partIndex * durationS;
      const isLast = partIndex === layer.length - 1;
      const end = isLast
        ? cycles.length
        : Math.min(cycles.length, samplesWithin(partStartS + durationS - firstS, sampleRateHz));
      const carrierHz = layerIndex === 0 ? part.cf - centerHz : 0;
      const carrierStep = carrierHz / sampleRateHz;
      const sign = sweepSign(part);
      while (from < end) {
        const count = Math.min(BLOCK_SAMPLES, end - from);
        const timeS = firstS + from / sampleRateHz - partStartS;
        const at = { first: timeS / durationS, step: 1 / (sampleRateHz * durationS), durationS };
        PHASE_LAWS[part.type](valuesOf(part), at, partCycles.subarray(0, count));
        const carrier = carriedCycles + carrierHz * timeS;
        for (let index = 0; index < count; index++) {
          cycles[from + index] += sign * partCycles[index] + carrier + index * carrierStep;
        }
        from += count;
      }
      carriedCycles += carrierHz * durationS;
    }
  }
}

/** Fills `out` with the pulse, at the given amplitude and starting phase. */
export function writePulse(pulse: Pulse, sampling: Sampling, out: Iq, amplitude = 1, startCycles = 0): void {
  const { sampleRateHz, centerHz, firstS = 0 } = sampling;
  const count = out.length >>> 1;
  for (let from = 0; from < count; from += BLOCK_SAMPLES) {
    const cycles = blockCycles.subarray(0, Math.min(BLOCK_SAMPLES, count - from));
    writePulsePhase(pulse, { sampleRateHz, centerHz, firstS: firstS + from / sampleRateHz }, cycles);
    writePhasors(cycles, out.subarray(2 * from), amplitude, startCycles);
  }
}

/** The pulse's clean samples, of unit amplitude. The caller has checked that the receiver's band holds it. */
export function synthesisePulse(pulse: Pulse, receiver: Receiver): Iq {
  const samples = new Float32Array(2 * samplesWithin(pulse.pw, receiver.sampleRateHz));
  writePulse(pulse, receiver, samples);
  return samples;
}
