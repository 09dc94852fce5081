/** A hop code times a chirp or a phase code. The other part is found within the hops, whose frequencies are left free. */
import type { Part } from '../../compiler/pulse.js';
import type { Iq } from '../../dsp/iq.js';
import { type Candidate, edgesOf, partOf, type Scope, withPart } from './candidate.js';
import { linearChirp, type Sweeps, smoothChirp, sweepsOf } from './chirps.js';
import { type Code, commonCodes, shortlist } from './code-bank.js';
import { countHops } from './hop-count.js';
import { hopSpectra, searchHops } from './hops.js';
import { newton } from './newton.js';
import { COMMON_STATES, searchPolytime } from './polytime.js';
import { bestOf, type Fit, tighten, weigh } from './refine.js';
import { carrier, RunningSum } from './running-sum.js';
import { SlopeFinder } from './slopes.js';
import { cellSpectrum, strongestTone } from './tones.js';

export const USUAL_HOP_COUNTS = [3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13];
/** Blocks this many to the pulse seldom straddle a hop's edge. */
const BLOCKS = 14;
const MOST_REPEATS = 4;
/** Enough for the longest common code, with room for a hop's peak to be a chip rate off its carrier. */
const CODE_CELLS = 384;
/** Codes whose steps all fall on the hops' edges tie, until the phase from hop to hop is counted. */
const TIED_CODES = { share: 0.96, nats: 10, most: 40 };
const CODES_LOCKED = 3;
const NEARLY = 0.95;

const running = new RunningSum();

function chirpOf(sweeps: Sweeps): Candidate {
  return sweeps.repeats === 1 ? linearChirp(sweeps) : smoothChirp(sweeps);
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

/** A wrong slope moves each hop in proportion to its place in the sweep. The right one leaves them evenly spaced. */
function evenSlope(samples: Iq, scope: Scope, sweeps: Sweeps, hops: number, reach: number): number {
  const pw = scope.end - scope.start;
  const { cellLength, spectrumOfHop } = hopSpectra(running.demodulate(samples, chirpOf(sweeps)), scope, hops);
  const peaks = Array.from({ length: hops }, (_, hop) => strongestTone(spectrumOfHop(hop)).frequency / cellLength);
  const period = pw / sweeps.repeats;
  const levers = peaks.map((_, hop) => ((((hop + 0.5) * pw) / hops) % period) - period / 2);
  const step = (0.1 * hops) / pw / period;
  let best = { change: 0, value: Infinity };
  for (let change = -reach; change <= reach; change += step) {
    const value =
      unevenness(peaks.map((peak, hop) => peak - change * levers[hop])) + ((0.1 * hops * change) / pw / reach) ** 2;
    if (value < best.value) best = { change, value };
  }
  return sweeps.slope + best.change;
}

/** LFM, T3 or T4 times a hop code. With `mostRepeats` 1 the harmonics are not looked for, so it is LFM alone. */
export function searchChirpedHops(samples: Iq, scope: Scope, mostRepeats = MOST_REPEATS): Fit[] {
  const pw = scope.end - scope.start;
  const finder = new SlopeFinder(samples, scope);
  const trials = finder.rough(mostRepeats === 1 ? 1 : 2).flatMap((rough) => {
    const { slope, reach } = finder.sharpen(rough, pw / BLOCKS);
    return Array.from({ length: mostRepeats }, (_, index) => index + 1).flatMap((repeats) => {
      const sweeps = { ...scope, slope, repeats };
      const [train] = countHops(samples, scope, chirpOf(sweeps));
      return train ? [{ ...train, sweeps, reach }] : [];
    });
  });
  const most = Math.max(...trials.map(({ energy }) => energy));
  const fits = trials
    .filter(({ energy }) => energy > 0.8 * most)
    .sort((a, b) => a.hops - b.hops)
    .slice(0, MOST_REPEATS)
    .flatMap(({ sweeps, hops, reach }) => {
      const finer = new SlopeFinder(samples, scope, chirpOf(sweeps)).sharpen(
        { slope: 0, reach, block: (0.99 * pw) / hops, value: 0 },
        pw / hops,
      );
      const slope = evenSlope(samples, scope, { ...sweeps, slope: sweeps.slope + finer.slope }, hops, finer.reach / 2);
      return slope === 0 ? [] : searchHops(samples, scope, hops, chirpOf({ ...sweeps, slope }).parts);
    });
  if (mostRepeats === 1 || fits.length === 0) return fits;
  const { candidate, edges } = bestOf(fits);
  const smooth = { ...candidate, parts: [...smoothChirp(sweepsOf(candidate)).parts, candidate.parts[1]] };
  return [...fits, ...searchPolytime(samples, smooth, edges, 4 * edges.startSigma + 2, COMMON_STATES)];
}

/** Each code's energy, with every hop on the frequency that suits it best. */
function matchWithinHops(samples: Iq, scope: Scope, hops: number): { code: Code; value: number }[] {
  const length = (scope.end - scope.start) / hops;
  const count = Math.min(Math.ceil(CODE_CELLS / hops), Math.floor(length));
  running.demodulate(samples, carrier(scope.center), scope.start, scope.end);
  const { cellLength, spectrumOfHop } = hopSpectra(running, scope, hops);
  const peaks = Array.from({ length: hops }, (_, hop) => strongestTone(spectrumOfHop(hop)).frequency / cellLength);
  const rows = peaks.map((peak, hop) => {
    const from = scope.start + hop * length;
    return running
      .demodulate(samples, carrier(scope.center + peak), from, from + length)
      .cells(from, length / count, count);
  });
  const template = new Float32Array(2 * count);
  return commonCodes().map((code) => {
    let value = -code.cost;
    for (const [hop, row] of rows.entries()) {
      for (let cell = 0; cell < count; cell++) {
        const at = 2 * Math.floor(((hop * count + cell + 0.5) * code.cells) / (hops * count));
        template[2 * cell] = code.template[at];
        template[2 * cell + 1] = code.template[at + 1];
      }
      value += strongestTone(cellSpectrum(row, 0, count, template), 0.3).power / length - Math.log(count);
    }
    return { code, value };
  });
}

function withCode(samples: Iq, { candidate, edges }: Fit, part: Part): Fit {
  const hopped = candidate.parts.at(-1) ?? partOf('CW', 0);
  const swapped = withPart({ ...candidate, parts: [part, hopped] }, 0, { cf: candidate.parts[0].cf });
  const tuned = newton(samples, swapped, edgesOf(swapped, 0.01), { loose: true });
  return tighten(samples, weigh(samples, tuned, edges, true));
}

/** A named phase code times a hop code of one of the given lengths. */
export function searchCodedHops(samples: Iq, scope: Scope, counts: readonly number[]): Fit[] {
  const trials = counts
    .filter((hops) => 8 * hops < scope.end - scope.start)
    .map((hops) => ({ hops, matches: shortlist(matchWithinHops(samples, scope, hops), TIED_CODES) }));
  const most = Math.max(...trials.map(({ matches }) => matches[0].value));
  const fits: Fit[] = [];
  for (const { hops, matches } of trials.filter(({ matches }) => matches[0].value > NEARLY * most).slice(0, 2)) {
    const parts = matches.map(({ code }) => ({ ...code.part, cf: scope.center }));
    const locked = parts.slice(0, CODES_LOCKED).flatMap((part) => searchHops(samples, scope, hops, [part]));
    if (locked.length === 0) continue;
    const best = bestOf(locked);
    fits.push(...locked, ...parts.slice(CODES_LOCKED).map((part) => withCode(samples, best, part)));
    if (best.candidate.parts[1].type === 'Costas' && best.energy > NEARLY * most) break;
  }
  return fits;
}
