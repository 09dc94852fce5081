/**
 * A hop code times LFM, T3 or T4. Between the edges of its hops and repeats the pulse is a chirp of one slope, so that
 * slope and those edges are found first, with each piece's frequency left free.
 */
import type { Iq } from '../../dsp/iq.js';
import { breaksOf, type Candidate, partOf, type Scope } from './candidate.js';
import { linearChirp, type Sweeps, smoothChirp, sweepsOf } from './chirps.js';
import { searchHops } from './hops.js';
import { COMMON_STATES, searchPolytime } from './polytime.js';
import { bestOf, type Fit } from './refine.js';
import { RunningSum } from './running-sum.js';
import { SLOPE_STEP, SlopeFinder } from './slopes.js';
import { cellLengthFor, cellSpectrum, strongestTone } from './tones.js';

interface Layout {
  readonly sweeps: Sweeps;
  readonly hops: number;
}

interface Piece {
  readonly middle: number;
  readonly length: number;
  readonly frequency: number;
  readonly energy: number;
}

/** Blocks this many to the pulse seldom straddle a hop's edge. */
const BLOCKS = 14;
const HOP_COUNTS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const MOST_REPEATS = 4;
/** Any finer layout explains as much as the true one, so those that come this close are taken, fewest pieces first. */
const NEARLY = 0.94;
const LAYOUTS_TRIED = 4;

const running = new RunningSum();

function chirpOf(sweeps: Sweeps): Candidate {
  return sweeps.repeats === 1 ? linearChirp(sweeps) : smoothChirp(sweeps);
}

/** The strongest tone in each piece, once `running` has the chirp taken out. */
function piecesOf({ sweeps, hops }: Layout, width: number): Piece[] {
  const chirp = chirpOf(sweeps);
  const breaks = breaksOf({ ...chirp, parts: [...chirp.parts, partOf('Step', 0, { Code: new Array(hops).fill(1) })] });
  const cellLength = cellLengthFor(Math.max(width, (8 * hops) / chirp.pw));
  const cells = new Float32Array(2 * Math.ceil(chirp.pw / hops / cellLength + 1));
  return breaks.slice(1).map((to, index) => {
    const from = breaks[index];
    const count = Math.max(1, Math.round((to - from) / cellLength));
    const { frequency, power } = strongestTone(
      cellSpectrum(running.cells(from, cellLength, count, cells), 0, count, undefined, 3),
    );
    const energy = power / (count * cellLength) - Math.log(count) - 1;
    return { middle: (from + to) / 2, length: to - from, frequency: frequency / cellLength, energy };
  });
}

function totalEnergy(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { energy }) => sum + energy, 0);
}

function likelyLayouts(samples: Iq, scope: Scope, slope: number, mostRepeats: number) {
  const layouts = Array.from({ length: mostRepeats }, (_, index) => {
    const sweeps = { ...scope, slope, repeats: index + 1 };
    running.demodulate(samples, chirpOf(sweeps));
    return HOP_COUNTS.filter((hops) => 16 * hops < scope.end - scope.start).map((hops) => {
      const pieces = piecesOf({ sweeps, hops }, scope.width);
      return { sweeps, hops, pieces: pieces.length, energy: totalEnergy(pieces) };
    });
  }).flat();
  const most = Math.max(...layouts.map(({ energy }) => energy));
  return layouts.filter(({ energy }) => energy > NEARLY * most).sort((a, b) => a.pieces - b.pieces || b.hops - a.hops);
}

/** The slope at which a layout's pieces hold the most energy, by parabolas. */
function sharpestSlope(samples: Iq, scope: Scope, { sweeps, hops }: Layout): number {
  let { slope } = sweeps;
  for (const share of [0.8, 0.4]) {
    const step = (share * SLOPE_STEP) / ((scope.end - scope.start) / Math.max(hops, sweeps.repeats)) ** 2;
    const [below, middle, above] = [-1, 0, 1].map((side) => {
      const tried = { ...sweeps, slope: slope + side * step };
      running.demodulate(samples, chirpOf(tried));
      return totalEnergy(piecesOf({ sweeps: tried, hops }, scope.width));
    });
    const curvature = Math.max(2 * middle - below - above, Math.abs(above - below) / 4);
    slope += (step * (above - below)) / (2 * curvature) || 0;
  }
  return slope;
}

/** How far some frequencies are from an evenly spaced set, as a sum of squares. */
function unevenness(frequencies: readonly number[]): number {
  const sorted = frequencies.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const mean = sorted.reduce((a, b) => a + b) / sorted.length;
  const sum = (term: (value: number, rank: number) => number): number =>
    sorted.reduce((total, value, rank) => total + term(value - mean, rank - middle), 0);
  return sum((value) => value * value) - sum((value, rank) => value * rank) ** 2 / sum((_, rank) => rank * rank);
}

/** A wrong slope moves each piece in proportion to its place in the sweep. The right one leaves the hops evenly spaced. */
function evenSlope(samples: Iq, scope: Scope, layout: Layout): number {
  const { sweeps, hops } = layout;
  const [hopLength, period] = [hops, sweeps.repeats].map((count) => (scope.end - scope.start) / count);
  running.demodulate(samples, chirpOf(sweeps));
  const pieces = piecesOf(layout, scope.width).sort((a, b) => b.length - a.length);
  const byHop = Array.from({ length: hops }, (_, hop) =>
    pieces.filter(
      ({ middle, length }) =>
        Math.floor((middle - scope.start) / hopLength) === hop && length > Math.min(hopLength, period) / 4,
    ),
  );
  const reach = 1 / hopLength ** 2;
  let best = { change: 0, value: Infinity };
  for (let change = -reach; change <= reach; change += 0.05 / hopLength / period) {
    const frequencyOf = ({ frequency, middle }: Piece): number =>
      frequency - change * (((middle - scope.start) % period) - period / 2);
    let value = unevenness(byHop.map(([longest]) => frequencyOf(longest))) + ((0.1 * change) / reach / hopLength) ** 2;
    for (const [longest, ...others] of byHop) {
      for (const other of others)
        value += ((frequencyOf(other) - frequencyOf(longest)) * (other.length / hopLength)) ** 2;
    }
    if (value < best.value) best = { change, value };
  }
  return sweeps.slope + best.change;
}

function searchSlope(samples: Iq, scope: Scope, roughSlope: number, mostRepeats: number): Fit[] {
  // A sharper slope lets longer pieces hold together, and longer pieces sharpen the slope.
  let layouts = likelyLayouts(samples, scope, roughSlope, mostRepeats);
  for (let pieces = Infinity; layouts[0]?.pieces < pieces; ) {
    pieces = layouts[0].pieces;
    layouts = likelyLayouts(samples, scope, sharpestSlope(samples, scope, layouts[0]), mostRepeats);
  }
  const fits: Fit[] = [];
  for (const layout of layouts.slice(0, LAYOUTS_TRIED)) {
    const sharp = { ...layout, sweeps: { ...layout.sweeps, slope: sharpestSlope(samples, scope, layout) } };
    const chirp = chirpOf({ ...layout.sweeps, slope: evenSlope(samples, scope, sharp) });
    if (!(chirp.parts[0].B || chirp.parts[0].deltaF)) continue;
    fits.push(...searchHops(samples, scope, layout.hops, chirp.parts));
    if (fits.some(({ candidate, energy }) => candidate.parts[1].type === 'Costas' && energy > NEARLY * layout.energy))
      break;
  }
  return fits;
}

/** With `isRounded` the chirp may be T3 or T4. Otherwise it is LFM. */
export function searchChirpedHops(samples: Iq, scope: Scope, isRounded: boolean): Fit[] {
  const finder = new SlopeFinder(samples, scope);
  const fits: Fit[] = [];
  for (const rough of finder.rough(isRounded ? 2 : 1)) {
    const { slope } = finder.sharpen(rough, (scope.end - scope.start) / BLOCKS);
    const smooth = searchSlope(samples, scope, slope, isRounded ? MOST_REPEATS : 1);
    fits.push(...smooth);
    if (!isRounded || smooth.length === 0) continue;
    const { candidate, edges, energy } = bestOf(smooth, 4);
    const skeleton = { ...candidate, parts: [...smoothChirp(sweepsOf(candidate)).parts, candidate.parts[1]] };
    fits.push(
      ...searchPolytime(
        samples,
        [skeleton],
        Math.max(edges.startSigma, edges.endSigma),
        4 * edges.startSigma + 2,
        COMMON_STATES,
      ),
    );
    if (bestOf(fits).energy > Math.max(1.1 * energy, 0.9 * scope.energy)) break;
  }
  return fits;
}
