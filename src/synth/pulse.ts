/** One ideal pulse: its parts' phase laws laid in sequence, multiplied and put on their carriers. */
import { layersOf, type Part, type Pulse, sweepSign, valuesOf } from '../compiler/pulse.js';
import type { Iq, Receiver } from '../dsp/iq.js';
import { writePhasors } from '../dsp/phasor.js';
import { EDGE_TOLERANCE, PHASE_LAWS } from './laws.js';

/** Instants `firstS + n / sampleRateHz` after the pulse's start. They must lie within the pulse. */
export interface Sampling extends Receiver {
  readonly firstS?: number;
}

/** A block this long stays in the processor's cache, and bounds the memory that a long pulse needs. */
export const BLOCK_SAMPLES = 16_384;
const partCycles = new Float64Array(BLOCK_SAMPLES);
const blockCycles = new Float64Array(BLOCK_SAMPLES);

/** How many instants `n / sampleRateHz` come before `durationS`. */
export function samplesWithin(durationS: number, sampleRateHz: number): number {
  return Math.max(0, Math.ceil(durationS * sampleRateHz * (1 - Number.EPSILON * 4) - EDGE_TOLERANCE));
}

/** A run of instants within one part. Its phase is `sign · cycles[n] + carrierCycles + n · carrierStep`. */
type RunVisitor = (
  from: number,
  cycles: Float64Array,
  sign: number,
  carrierCycles: number,
  carrierStep: number,
) => void;

/** Visits `count` instants of parts that follow each other, a block at a time. */
function forEachRun(
  layer: readonly Part[],
  pulseWidthS: number,
  { sampleRateHz, centerHz, firstS = 0 }: Sampling,
  count: number,
  hasCarrier: boolean,
  visit: RunVisitor,
): void {
  const durationS = pulseWidthS / layer.length;
  let carriedCycles = 0;
  let from = 0;
  for (const [partIndex, part] of layer.entries()) {
    const partStartS = partIndex * durationS;
    const isLast = partIndex === layer.length - 1;
    const end = isLast ? count : Math.min(count, samplesWithin(partStartS + durationS - firstS, sampleRateHz));
    const carrierHz = hasCarrier ? part.cf - centerHz : 0;
    while (from < end) {
      const cycles = partCycles.subarray(0, Math.min(BLOCK_SAMPLES, end - from));
      const timeS = firstS + from / sampleRateHz - partStartS;
      const at = { first: timeS / durationS, step: 1 / (sampleRateHz * durationS), durationS };
      PHASE_LAWS[part.type](valuesOf(part), at, cycles);
      visit(from, cycles, sweepSign(part), carriedCycles + carrierHz * timeS, carrierHz / sampleRateHz);
      from += cycles.length;
    }
    carriedCycles += carrierHz * durationS;
  }
}

function addRun(total: Float64Array, cycles: Float64Array, sign: number, carrierCycles: number, step: number): void {
  for (let index = 0; index < cycles.length; index++)
    total[index] += sign * cycles[index] + carrierCycles + index * step;
}

/** Writes the pulse's whole phase in cycles, carrier included, at each instant. */
export function writePulsePhase(pulse: Pulse, sampling: Sampling, total: Float64Array): void {
  total.fill(0);
  for (const [index, layer] of layersOf(pulse.parts).entries()) {
    forEachRun(layer, pulse.pw, sampling, total.length, index === 0, (from, cycles, sign, carrierCycles, carrierStep) =>
      addRun(total.subarray(from), cycles, sign, carrierCycles, carrierStep),
    );
  }
}

/** Fills `out` with the pulse, at the given amplitude and starting phase. */
export function writePulse(pulse: Pulse, sampling: Sampling, out: Iq, amplitude = 1, startCycles = 0): void {
  const count = out.length >>> 1;
  if (layersOf(pulse.parts).length === 1) {
    forEachRun(pulse.parts, pulse.pw, sampling, count, true, (from, cycles, sign, carrierCycles, carrierStep) =>
      writePhasors(cycles, out.subarray(2 * from), amplitude, startCycles + carrierCycles, carrierStep, sign),
    );
    return;
  }
  const { sampleRateHz, centerHz, firstS = 0 } = sampling;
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
