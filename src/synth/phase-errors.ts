/** How a real transmitter's phase departs from its law: oscillator noise, and hops that are not continuous. */
import { modulationOf } from '../../grammar/catalogue.js';
import { layersOf, type Pulse, slotCount } from '../compiler/pulse.js';
import type { Draws } from './draws.js';
import { type Sampling, samplesWithin, writePulsePhase } from './pulse.js';

/** The phase is drawn at this many times its corner frequency, or at each sample if that is less, and interpolated. */
const KNOTS_PER_CORNER_CYCLE = 128;
/** The process keeps e⁻¹² of its state over this many knots, so each block needs only the one before it. */
const BLOCK_KNOTS = 256;

/** A first-order Gauss-Markov process: its spectrum is flat up to a corner and falls 20 dB a decade above. */
export class PhaseNoise {
  private readonly knotRateHz: number;
  private readonly memory: number;
  private readonly kick: number;

  constructor(
    rmsDeg: number,
    cornerHz: number,
    private readonly sampleRateHz: number,
    private readonly draws: Draws,
  ) {
    this.knotRateHz = Math.min(sampleRateHz, KNOTS_PER_CORNER_CYCLE * cornerHz);
    this.memory = Math.exp((-2 * Math.PI * cornerHz) / this.knotRateHz);
    this.kick = (rmsDeg / 360) * Math.sqrt(1 - this.memory ** 2);
  }

  /** Adds the noise, in cycles, at the instants `firstS + n / sampleRateHz`. */
  addTo(cycles: Float64Array, firstS: number): void {
    const step = this.knotRateHz / this.sampleRateHz;
    // Interpolating between knots that are only a sample apart would filter the noise.
    const position = step === 1 ? Math.floor(firstS * this.knotRateHz + 0.4999) : firstS * this.knotRateHz;
    const firstBlock = Math.floor(position / BLOCK_KNOTS) - 1;
    const first = position - firstBlock * BLOCK_KNOTS;
    const knots = this.knotsFrom(firstBlock, Math.ceil((first + cycles.length * step + 2) / BLOCK_KNOTS));
    for (let index = 0; index < cycles.length; index++) {
      const at = first + index * step;
      const knot = at | 0;
      cycles[index] += knots[knot] + (knots[knot + 1] - knots[knot]) * (at - knot);
    }
  }

  private knotsFrom(firstBlock: number, blocks: number): Float32Array {
    const knots = new Float32Array(blocks * BLOCK_KNOTS);
    for (let block = 0; block < blocks; block++) {
      const kicks = knots.subarray(block * BLOCK_KNOTS, (block + 1) * BLOCK_KNOTS);
      this.draws.stream('phase noise', firstBlock + block).addNoise(kicks, 2 * this.kick ** 2);
    }
    const { memory } = this;
    let state = 0;
    for (let knot = 0; knot < knots.length; knot++) {
      state = memory * state + knots[knot];
      knots[knot] = state;
    }
    return knots;
  }
}

/** Makes the carrier and hop phase start each hop at `startCyclesOf(hop)`, instead of where the last hop left it. */
export function restartHops(
  pulse: Pulse,
  sampling: Sampling,
  cycles: Float64Array,
  startCyclesOf: (hop: number) => number,
): void {
  const layers = layersOf(pulse.parts);
  const layer = layers.find(([part]) => modulationOf(part.type).family === 'FC');
  if (!layer) return;
  const onCarrier = layer === layers[0] ? layer : layer.map((part) => ({ ...part, cf: pulse.parts[0].cf }));
  const hopsAlone = { parts: onCarrier, pw: pulse.pw };
  const sampleAt = (timeS: number): number => samplesWithin(timeS - (sampling.firstS ?? 0), sampling.sampleRateHz);
  const reached = new Float64Array(1);
  const partS = pulse.pw / layer.length;
  let hopNumber = 0;
  for (const [partIndex, part] of layer.entries()) {
    const hops = slotCount(part);
    for (let hop = 0; hop < hops; hop++, hopNumber++) {
      const startS = (partIndex + hop / hops) * partS;
      const from = sampleAt(startS);
      const to = Math.min(cycles.length, sampleAt((partIndex + (hop + 1) / hops) * partS));
      if (from >= to) continue;
      writePulsePhase(hopsAlone, { ...sampling, firstS: startS }, reached);
      const jump = startCyclesOf(hopNumber) - reached[0];
      for (let index = from; index < to; index++) cycles[index] += jump;
    }
  }
}
