/**
 * OFDM symbols at their own subcarrier spacing, sampled at any rate. The sum of the subcarriers is worked out at the
 * receiver's very instants by a chirp-z transform (L. Bluestein, 1970), so nothing is resampled.
 */
import { addInto, dbToAmplitude, multiplyBy, normalise } from '../../dsp/arithmetic.js';
import { fft, fftSize, inverseFft } from '../../dsp/fft.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { writePhasors, writeTone } from '../../dsp/phasor.js';
import type { Random } from '../../dsp/random.js';
import { sampleAt } from '../source.js';

/** Subcarriers −`half` to `half`. Subcarrier k is sample `half + k` of a symbol's values. */
export interface Numerology {
  readonly spacingHz: number;
  readonly half: number;
  readonly symbolS: number;
  /** Neighbouring symbols fade into each other over this time. */
  readonly fadeS: number;
}

export interface OfdmSymbol {
  readonly values: Iq;
  /** From the receiver's centre. */
  readonly carrierHz: number;
  readonly fromS: number;
  readonly toS: number;
  /** When every subcarrier has its value's phase: the end of the cyclic prefix. */
  readonly originS: number;
}

/** What the transform keeps for one numerology and rate. */
interface Plan {
  /** Samples that one transform gives. */
  readonly span: number;
  /** n²/2 times the spacing in cycles per sample. */
  readonly chirpCycles: Float64Array;
  readonly response: Iq;
  readonly frame: Iq;
  readonly phasors: Iq;
}

/** A symbol with more samples than this takes several transforms. */
const LONGEST_SPAN = 8192;
const MAX_PLANS = 32;
const plans = new Map<string, Plan>();

function planFor({ spacingHz, half, symbolS, fadeS }: Numerology, sampleRateHz: number): Plan {
  const key = `${spacingHz} ${half} ${sampleRateHz}`;
  const known = plans.get(key);
  if (known) return known;
  const carriers = 2 * half + 1;
  const size = fftSize(carriers + Math.min(LONGEST_SPAN, Math.ceil((symbolS + fadeS) * sampleRateHz)));
  const span = size - carriers + 1;
  const chirpCycles = Float64Array.from({ length: size }, (_, n) => ((n * n * spacingHz) / (2 * sampleRateHz)) % 1);
  const response = new Float32Array(2 * size);
  const wrapped = chirpCycles.map((_, n) => -chirpCycles[n < span ? n : size - n]);
  writePhasors(wrapped, response, 1 / size);
  fft(response);
  const plan = { span, chirpCycles, response, frame: new Float32Array(2 * size), phasors: new Float32Array(2 * size) };
  if (plans.size >= MAX_PLANS) plans.clear();
  plans.set(key, plan);
  return plan;
}

export class OfdmModulator {
  private readonly plan: Plan;

  constructor(
    private readonly numerology: Numerology,
    private readonly sampleRateHz: number,
  ) {
    this.plan = planFor(numerology, sampleRateHz);
  }

  /** Whether a symbol sent between two times, with its fades, reaches the samples in `out`. */
  reaches(fromS: number, toS: number, out: Iq, first: number): boolean {
    const { fadeS } = this.numerology;
    return (toS + fadeS) * this.sampleRateHz > first && (fromS - fadeS) * this.sampleRateHz < first + sampleCount(out);
  }

  /** Adds the part of a symbol that falls in `out`, which starts at sample `first`. */
  add(symbol: OfdmSymbol, out: Iq, first: number): void {
    const { sampleRateHz, plan } = this;
    const { fadeS } = this.numerology;
    const end = Math.min(first + sampleCount(out), sampleAt(symbol.toS + fadeS / 2, sampleRateHz));
    const start = Math.max(first, sampleAt(symbol.fromS - fadeS / 2, sampleRateHz));
    for (let from = start; from < end; from += plan.span) {
      const samples = this.evaluate(symbol, from / sampleRateHz, Math.min(plan.span, end - from));
      this.fade(symbol, samples, from);
      addInto(out.subarray(2 * (from - first)), samples);
    }
  }

  private evaluate({ values, carrierHz, originS }: OfdmSymbol, firstS: number, count: number): Iq {
    const { sampleRateHz } = this;
    const { spacingHz, half } = this.numerology;
    const { chirpCycles, response, frame, phasors } = this.plan;
    const cyclesPerCarrier = spacingHz * (firstS - originS);
    const lowestHz = carrierHz - half * spacingHz;

    frame.fill(0);
    writePhasors(chirpCycles.subarray(0, 2 * half + 1), frame, 1, -half * cyclesPerCarrier, cyclesPerCarrier);
    multiplyBy(frame.subarray(0, values.length), values);
    // The receiver's own filter stops the subcarriers that would alias.
    frame.fill(0, 0, 2 * Math.max(0, Math.ceil((-sampleRateHz / 2 - lowestHz) / spacingHz)));
    frame.fill(0, 2 * Math.max(0, Math.floor((sampleRateHz / 2 - lowestHz) / spacingHz) + 1), values.length);
    fft(frame);
    multiplyBy(frame, response);
    inverseFft(frame);
    writePhasors(chirpCycles.subarray(0, count), phasors, 1, (carrierHz * firstS) % 1, lowestHz / sampleRateHz);
    const samples = sliceIq(frame, 0, count);
    multiplyBy(samples, phasors);
    return samples;
  }

  private fade({ fromS, toS }: OfdmSymbol, samples: Iq, first: number): void {
    const fadeSamples = this.numerology.fadeS * this.sampleRateHz;
    const rising = fromS * this.sampleRateHz - first;
    const falling = toS * this.sampleRateHz - first;
    const count = sampleCount(samples);
    const scale = (index: number, insideBy: number): void => {
      const gain = 0.5 + 0.5 * Math.sin((Math.PI * insideBy) / fadeSamples);
      samples[2 * index] *= gain;
      samples[2 * index + 1] *= gain;
    };
    for (let index = 0; index < Math.min(count, rising + fadeSamples / 2); index++) scale(index, index - rising);
    for (let index = count - 1; index > Math.max(-1, falling - fadeSamples / 2); index--) scale(index, falling - index);
  }
}

/** Writes random points of a square constellation, whose mean power is `power`, to samples `from` to `to`. */
export function writeQam(
  values: Iq,
  from: number,
  to: number,
  bitsPerAxis: number,
  power: number,
  random: Random,
): void {
  const highest = 2 ** bitsPerAxis - 1;
  const unit = Math.sqrt((1.5 * power) / (4 ** bitsPerAxis - 1));
  for (let index = from; index < to; index++) {
    const bits = random.bits();
    values[2 * index] = unit * (2 * (bits & highest) - highest);
    values[2 * index + 1] = unit * (2 * ((bits >> 8) & highest) - highest);
  }
}

const MAX_ECHOES = 4;
const ECHO_GAIN_DB = [-20, -3] as const;

/**
 * Each subcarrier's gain through a random path: a direct ray, a few echoes, and filters that sag towards the band's
 * edges by up to `mostSagDb`. The mean power gain is 1.
 */
export function drawPathGains(
  { spacingHz, half }: Numerology,
  mostDelayS: number,
  mostSagDb: number,
  random: Random,
): Iq {
  const carriers = 2 * half + 1;
  const gains = new Float32Array(2 * carriers);
  const ray = new Float32Array(2 * carriers);
  writeTone(gains, 0, random.uniform());
  for (let echoes = random.integer(0, MAX_ECHOES); echoes > 0; echoes--) {
    const amplitude = dbToAmplitude(random.uniform(...ECHO_GAIN_DB));
    writeTone(ray, -spacingHz * mostDelayS * random.uniform() ** 2, random.uniform(), amplitude);
    addInto(gains, ray);
  }
  const edgeLoss = 1 - dbToAmplitude(-random.uniform(0, mostSagDb));
  for (let index = 0; index < gains.length; index++) gains[index] *= 1 - edgeLoss * ((index >> 1) / half - 1) ** 2;
  normalise(gains);
  return gains;
}
