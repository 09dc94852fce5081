/** A real transmitter's pulse envelope: edges, droop and ripple. Its peak is at most 1. */
import { dbToAmplitude } from '../dsp/arithmetic.js';
import { type Iq, sampleCount } from '../dsp/iq.js';
import type { Random } from '../dsp/random.js';

export interface EnvelopeSettings {
  readonly rise?: number;
  readonly fall?: number;
  readonly droop?: number;
  readonly ripple?: number;
}

/** Droop and ripple are smooth, so they are worked out at the ends of this many spans and joined by straight lines. */
const SPANS = 64;
const RIPPLE_TONES = 3;
const RIPPLE_CYCLES_PER_PULSE = [0.5, 5] as const;
/** Enough to know the mean power within 0.01 dB. */
const POWER_PROBES = 256;

/** A random smooth curve from 0 at its trough to 1 at its peak. */
export function drawRippleShape(random: Random): Float64Array {
  const shape = new Float64Array(SPANS + 1);
  for (let tone = 0; tone < RIPPLE_TONES; tone++) {
    const cyclesPerSpan = random.uniform(...RIPPLE_CYCLES_PER_PULSE) / SPANS;
    const startCycles = random.uniform();
    const weight = random.uniform();
    for (let knot = 0; knot <= SPANS; knot++) {
      shape[knot] += weight * Math.cos(2 * Math.PI * (startCycles + knot * cyclesPerSpan));
    }
  }
  const trough = Math.min(...shape);
  const range = Math.max(...shape) - trough;
  return shape.map((value) => (value - trough) / range);
}

const raisedCosine = (share: number): number => (share <= 0 ? 0 : 0.5 - 0.5 * Math.cos(Math.PI * share));

/** Positions are fractions of the pulse's width. */
export class Envelope {
  private readonly knots: Float64Array;
  private readonly riseShare: number;
  private readonly fallShare: number;

  constructor(settings: EnvelopeSettings, widthS: number, rippleShape?: Float64Array) {
    const { rise = 0, fall = 0, droop = 0, ripple = 0 } = settings;
    const spanS = Math.max(widthS, rise + fall);
    this.riseShare = rise / spanS;
    this.fallShare = fall / spanS;
    const levelsDb = new Float64Array(SPANS + 1).map(
      (_, knot) => ripple * (rippleShape?.[knot] ?? 0) - (droop * knot) / SPANS,
    );
    const peakDb = Math.max(...levelsDb);
    this.knots = levelsDb.map((levelDb) => dbToAmplitude(levelDb - peakDb));
  }

  /** The mean of its square over a pulse of so many samples. */
  meanPower(samples: number): number {
    const probes = Math.max(1, Math.min(POWER_PROBES, samples));
    let sum = 0;
    for (let probe = 0; probe < probes; probe++) sum += this.at((probe + 0.5) / probes) ** 2;
    return sum / probes;
  }

  /** Scales sample n by the envelope at position `first + n·step`. */
  apply(samples: Iq, first: number, step: number): void {
    const count = sampleCount(samples);
    for (let index = 0; index < count; index++) {
      const gain = this.at(first + index * step);
      samples[2 * index] *= gain;
      samples[2 * index + 1] *= gain;
    }
  }

  private at(position: number): number {
    const { knots, riseShare, fallShare } = this;
    const spans = knots.length - 1;
    const span = Math.min(spans - 1, (position * spans) | 0);
    const level = knots[span] + (knots[span + 1] - knots[span]) * (position * spans - span);
    if (position < riseShare) return level * raisedCosine(position / riseShare);
    return fallShare > 0 && 1 - position < fallShare ? level * raisedCosine((1 - position) / fallShare) : level;
  }
}
