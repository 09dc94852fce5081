/**
 * Locking on to a periodic sweep. Its phase swings by hundreds of radians, so no guess is close enough. Given the period,
 * the spectrogram is folded on to one period, where every depth, carrier and starting phase can be tried.
 */
import { MODULATION_NAMES, type ModulationName, modulationOf } from '../../../grammar/catalogue.js';
import { fftSize } from '../../dsp/fft.js';
import type { Iq } from '../../dsp/iq.js';
import { powerSpectrogram } from '../../dsp/stft.js';
import { writePulsePhase } from '../../synth/pulse.js';
import { between, type Candidate, clamp, edgesOf, endOf, partOf, type Scope, withPart } from './candidate.js';
import { lockGradually, newton } from './newton.js';
import { type Fit, refine } from './refine.js';
import { carrier, RunningSum } from './running-sum.js';
import { cellLengthFor } from './tones.js';

export interface Track {
  readonly candidate: Candidate;
  /** How far its power stands above chance, in standard deviations. */
  readonly value: number;
  /** About the energy that lies along it. */
  readonly energy: number;
  /** The length over which its frequency is good enough to add samples in phase. */
  readonly block: number;
}

const PERIODIC_TYPES = MODULATION_NAMES.filter((type) => modulationOf(type).parameters.includes('T'));
const COLUMNS = 32;
const PHASES_PER_COLUMN = 2;
const PHASES = COLUMNS * PHASES_PER_COLUMN;
/** The most that the window may resolve the band into, which bounds the search. */
const MOST_RESOLVED = 16;
/** The depths tried, as shares of the scope's width. */
const DEPTHS = [0.45, 1.3] as const;

/** A Hann window gathers two thirds of a tone, and a sweep spreads that over a bin or two. */
const TRACK_LOSS = 2.2;

const running = new RunningSum();
const shapes = new Map<ModulationName, Float64Array>();

/** A type's frequency over one period, for a depth of 1. */
function shapeOf(type: ModulationName): Float64Array {
  let shape = shapes.get(type);
  if (!shape) {
    const cycles = new Float64Array(PHASES + 1);
    const pulse = { parts: [partOf(type, 0, { B: 1, T: PHASES, phase: 0 })], pw: 2 * PHASES };
    writePulsePhase(pulse, { sampleRateHz: 1, centerHz: 0 }, cycles);
    shape = cycles.subarray(1).map((next, index) => next - cycles[index]);
    shapes.set(type, shape);
  }
  return shape;
}

/** The power above the noise, by column of the period and then by frequency. */
function fold(samples: Iq, scope: Scope, period: number) {
  const length = scope.end - scope.start;
  const cellLength = cellLengthFor(0.8 * scope.width);
  const count = Math.floor(length / cellLength);
  running.demodulate(samples, carrier(scope.center), scope.start, scope.end);
  const block = Math.min(Math.sqrt(period / scope.width), MOST_RESOLVED / scope.width);
  const window = Math.max(4, Math.round((1.8 * block) / cellLength));
  const bins = fftSize(Math.max(16, 1.25 * window));
  const frames = Math.ceil(Math.max((3 * count) / window, (COLUMNS * length) / period / 2));
  const power = powerSpectrogram(running.cells(scope.start, cellLength, count), { frames, bins, window });
  const image = new Float32Array(COLUMNS * bins);
  for (let frame = 0; frame < frames; frame++) {
    const periods = ((frame + 0.5) * count * cellLength) / frames / period;
    const row = Math.floor((periods % 1) * COLUMNS) * bins;
    for (let bin = 0; bin < bins; bin++) image[row + bin] += power[frame * bins + bin] / cellLength - 1;
  }
  const deviation = Math.sqrt(frames * Math.max(1, (0.5 * window * frames) / count));
  const energyPerPower = (TRACK_LOSS * count) / (frames * window);
  return { image, bins, binWidth: 1 / (bins * cellLength), block, deviation, energyPerPower };
}

/** For each periodic type, the track of about this period that collects the most power. Best first. */
export function findTracks(samples: Iq, scope: Scope, period: number): Track[] {
  const { image, bins, binWidth, block, deviation, energyPerPower } = fold(samples, scope, period);
  const widthBins = scope.width / binWidth;
  const sums = new Float32Array(bins);
  const tracks = PERIODIC_TYPES.map((type) => {
    const shape = shapeOf(type);
    let best = { power: -Infinity, depth: 0, phase: 0, middle: 0 };
    for (let depth = DEPTHS[0] * widthBins; depth <= Math.min(bins, DEPTHS[1] * widthBins); depth += 1.5) {
      const offsets = Int32Array.from(shape, (value) => Math.round(value * depth));
      const slack = Math.ceil(Math.abs(widthBins - depth) / 2 + widthBins / 10);
      const lowest = Math.max(Math.ceil(depth / 2), bins / 2 - slack);
      const highest = Math.min(bins - 1 - Math.ceil(depth / 2), bins / 2 + slack);
      for (let phase = 0; phase < PHASES; phase++) {
        for (let middle = lowest; middle <= highest; middle++) sums[middle] = 0;
        for (let column = 0; column < COLUMNS; column++) {
          const row = column * bins + offsets[(phase + column * PHASES_PER_COLUMN) % PHASES];
          for (let middle = lowest; middle <= highest; middle++) sums[middle] += image[row + middle];
        }
        for (let middle = lowest; middle <= highest; middle++) {
          if (sums[middle] > best.power) best = { power: sums[middle], depth, phase, middle };
        }
      }
    }
    const values = { B: best.depth * binWidth, T: period, phase: (360 * (best.phase - 0.5)) / PHASES };
    const part = partOf(type, scope.center + (best.middle - bins / 2) * binWidth, values);
    return {
      candidate: between([part], scope.start, scope.end),
      value: best.power / deviation,
      energy: best.power * energyPerPower,
      block,
    };
  });
  return tracks.filter(({ value }) => value > 0).sort((a, b) => b.value - a.value);
}

/** The same sweep started where its phase is 0 or half a turn, which the sentence can leave unsaid. */
function withoutPhase(samples: Iq, { candidate, edges }: Fit): Fit[] {
  const { phase = 0, T = 0 } = candidate.parts[0];
  const halfTurns = Math.round(phase / 180);
  const shift = ((180 * halfTurns - phase) / 360) * T;
  if (Math.abs(shift) > 8 * edges.startSigma + 1) return [];
  const moved = between(candidate.parts, candidate.start + shift, endOf(candidate));
  const plain = withPart(moved, 0, { phase: 0, sweep: halfTurns % 2 === 0 ? 'up' : 'down' });
  return [refine(samples, plain, 8 * Math.max(edges.startSigma, edges.endSigma))];
}

/** Locks on to a track whose sweep is up, with its phase free and then, if it is close, without. */
export function lockTrack(samples: Iq, { candidate, block }: Track, reach: number): Fit[] {
  const edges = edgesOf(candidate, 1);
  const locked = newton(samples, lockGradually(samples, candidate, edges, block), edges, { loose: false });
  const fit = refine(samples, locked, clamp(4 * reach, locked.pw / 4, locked.pw));
  return [fit, ...withoutPhase(samples, fit)];
}
