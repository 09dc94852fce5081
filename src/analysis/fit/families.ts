/** The search for a pulse of one part, family by family: near a guess, or blind. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { bandOf, slotCount } from '../../compiler/pulse.js';
import { type Iq, sampleCount } from '../../dsp/iq.js';
import {
  between,
  type Candidate,
  clamp,
  edgesOf,
  isHopped,
  isRoundedChirp,
  isStepped,
  partOf,
  retuned,
  type Scope,
} from './candidate.js';
import { findSweeps, lockSweeps, type Sweeps, smoothChirp, sweepsOf, sweepsOfSlope } from './chirps.js';
import { type Code, codeOf, codesNear, commonCodes, searchCodes } from './code-bank.js';
import { harmonicOf } from './harmonics.js';
import { countHops, findHopTrains } from './hop-count.js';
import { searchHops } from './hops.js';
import { lockGradually } from './newton.js';
import { findTracks, lockTrack } from './periodic.js';
import { isSamePeriod, PeriodFinder } from './periods.js';
import { COMMON_STATES, searchPolytime } from './polytime.js';
import { type Fit, refine, tighten } from './refine.js';
import { RunningSum } from './running-sum.js';
import { SlopeFinder } from './slopes.js';
import { cellLengthFor, cellSpectrum, strongestTone } from './tones.js';
import type { Track } from './tracks.js';
import { searchWrittenCodes } from './written-codes.js';

/** Below this energy a pulse's box is in doubt, and each search casts wider. */
export const WEAK_ENERGY = 600;
/** A guess's sweep and period are off by at most this share, or more for a weak pulse. */
const GUESS_SHARE = 0.06;
const MOST_REPEATS = 8;
/** A chirp's start is off by at most this many times its period over its energy. */
const SHIFT_NATS = 20;
const MOST_TRIED_CYCLES = 3000;
const MOST_CHIPS = 4096;
/** Less than this, in nats or in standard deviations, is what a search finds in noise. */
const CHANCE_ENERGY = 12;
const CHANCE_TRACK = 4.5;
/** A period is worth a look if this share of the pulse's power repeats with it. */
const LEAST_REPEATED = 0.35;
/** A track with less than this share of the pulse's energy is a part of something else. */
const LEAST_TRACK = 0.33;
/** A shallow sweep's track looks much the same whatever its shape. */
const CLOSE_TRACK = 0.96;
/** A sweep of fewer cycles than this could be a phase code's. */
export const MOST_CODE_CYCLES = 160;

/** The bands, as shares of the sampled one, and the number of periods that a search of the whole capture tries. */
const FAINT_WIDTHS = [1 / 13, 1 / 8, 1 / 5];
const FAINT_PERIODS = 8;
const DEEPENINGS = [2.2, 4.5];

const running = new RunningSum();

function guessShare({ energy }: Scope): number {
  return energy < WEAK_ENERGY / 2 ? 2 * GUESS_SHARE : GUESS_SHARE;
}

/** Blocks that add up in phase if a guess's frequency is right to a tenth of its band, and that stand above the noise. */
function firstBlockFor(guess: Candidate, { energy }: Scope): number {
  const [low, high] = bandOf(guess);
  return clamp(Math.max(3 / (high - low), (2 * guess.pw) / energy), 4, guess.pw / 4);
}

/** The candidate on the carrier where it gathers most, within `reach` of its own. */
export function tuned(samples: Iq, candidate: Candidate, reach: number): Candidate {
  const cellLength = cellLengthFor(Math.max(2 * reach, 16 / candidate.pw));
  const count = Math.ceil(candidate.pw / cellLength);
  const cells = running.demodulate(samples, candidate).cells(candidate.start, cellLength, count);
  return retuned(candidate, strongestTone(cellSpectrum(cells, 0, count)).frequency / cellLength);
}

export function searchTone(samples: Iq, scope: Scope): Fit[] {
  const rough = between([partOf('CW', scope.center)], scope.start, scope.end);
  return [refine(samples, tuned(samples, rough, scope.width / 2), rough.pw / 2)];
}

/** A located chirp as LFM, and as any T3 or T4 that its harmonics suggest. */
export function readChirp(samples: Iq, scope: Pick<Scope, 'reach'>, found: Sweeps, states = COMMON_STATES): Fit[] {
  const fit = lockSweeps(samples, found, scope.reach);
  if (!(fit.energy - fit.cost > CHANCE_ENERGY)) return [];
  const sweeps = sweepsOf(fit.candidate);
  const period = fit.candidate.pw / sweeps.repeats;
  const reach = period * clamp(SHIFT_NATS / fit.energy, 0.03, 0.25);
  return [
    fit,
    ...searchPolytime(
      samples,
      [smoothChirp(sweeps)],
      Math.max(fit.edges.startSigma, fit.edges.endSigma),
      reach,
      states,
    ),
  ];
}

/** A chirp of very many cycles has too many slopes to try, but enough energy to be pulled into lock. */
function pulledIn(samples: Iq, scope: Scope, rough: Sweeps): Sweeps {
  const guess = smoothChirp(rough);
  return sweepsOf(lockGradually(samples, guess, edgesOf(guess, 1), firstBlockFor(guess, scope), true));
}

export function searchChirps(samples: Iq, scope: Scope): Fit[] {
  const isWeak = scope.energy < WEAK_ENERGY;
  const finder = new SlopeFinder(samples, scope);
  const pw = scope.end - scope.start;
  const slopes = finder.rough(isWeak ? 3 : 2);
  if (!isWeak && slopes.length > 0 && scope.width * pw > MOST_TRIED_CYCLES) {
    const { slope } = finder.sharpen(slopes[0], Math.min(pw / 5, 3 * slopes[0].block));
    const repeats = Math.max(1, Math.round((Math.abs(slope) * pw) / scope.width));
    const fits = readChirp(samples, scope, pulledIn(samples, scope, { ...scope, slope, repeats }));
    if (fits.some(({ energy }) => energy > scope.energy / 2)) return fits;
  }
  const found = slopes
    .flatMap((slope) => sweepsOfSlope(samples, scope, finder.sharpen(slope, pw / 5), isWeak ? 4 : MOST_REPEATS))
    .filter(({ energy }) => energy > CHANCE_ENERGY)
    .sort((a, b) => b.energy - a.energy);
  const best = found.filter(({ energy }) => energy > 0.8 * found[0].energy).slice(0, 2);
  return best.flatMap((sweeps) => readChirp(samples, scope, sweeps));
}

/** A lone chirp as the first or the last of two. Any further repeats are found from there. */
export function searchRepeats(samples: Iq, scope: Scope, { candidate }: Fit): Fit[] {
  const one = sweepsOf(candidate);
  const pairs = [
    { ...one, repeats: 2, end: one.end + candidate.pw },
    { ...one, repeats: 2, start: one.start - candidate.pw },
  ].filter(({ start, end }) => start > -candidate.pw / 2 && end < sampleCount(samples) + candidate.pw / 2);
  const [best] = pairs
    .map((pair) => findSweeps(samples, pair, 0, 2 / candidate.pw, candidate.pw / 3))
    .sort((a, b) => b.energy - a.energy);
  return best ? readChirp(samples, scope, best) : [];
}

/** A sawtooth's period is known well from the autocorrelation, and its slope and centre to a bin of the spectrogram. */
function lockSawtooth(samples: Iq, { candidate, block }: Track): Fit[] {
  const sweeps = sweepsOf(candidate);
  const period = candidate.pw / sweeps.repeats;
  const reach = period / 200;
  return readChirp(samples, { reach }, findSweeps(samples, sweeps, 2 / block / period, 1.5 / block, reach));
}

/** Locks on to the best of some tracks, until one holds what it seemed to. */
function lockTracks(samples: Iq, tracks: readonly Track[], scope: Pick<Scope, 'reach' | 'energy'>): Fit[] {
  const best = Math.max(...tracks.map(({ value }) => value));
  const likely = tracks
    .filter(({ value, energy }) => value > Math.max(CHANCE_TRACK, 0.75 * best) && energy > LEAST_TRACK * scope.energy)
    .sort((a, b) => b.value - a.value);
  const fits: Fit[] = [];
  for (const [index, track] of likely.slice(0, 3).entries()) {
    const isChirp = isRoundedChirp(track.candidate.parts[0]);
    fits.push(...(isChirp ? lockSawtooth(samples, track) : lockTrack(samples, track, scope.reach)));
    const isHeld = fits.some(({ energy }) => energy > 0.7 * Math.max(track.energy, WEAK_ENERGY / 3));
    if (isHeld && !(likely[index + 1]?.value > CLOSE_TRACK * track.value)) break;
  }
  return fits;
}

export function searchPeriods(samples: Iq, scope: Scope, periods: readonly number[]): Fit[] {
  const tracks = periods.flatMap((period) => findTracks(samples, scope, period));
  return lockTracks(samples, tracks, scope);
}

export function searchPeriodic(samples: Iq, scope: Scope): Fit[] {
  const least = (LEAST_REPEATED * scope.energy) / (scope.end - scope.start);
  const found = new PeriodFinder(samples, scope).within(scope).filter(({ power }) => power > least);
  const likely = found.filter(({ value }) => value > found[0].value / 2).slice(0, scope.energy < WEAK_ENERGY ? 4 : 2);
  const periods = likely.map(({ period }) => period);
  return searchPeriods(samples, scope, periods);
}

/** A fit that has a sweep's period may hold only one side of it. */
export function searchDeeperSweeps(samples: Iq, scope: Scope, { parts: [{ T = 0, B = 0, cf }] }: Candidate): Fit[] {
  const tracks = DEEPENINGS.flatMap((factor) =>
    findTracks(samples, { ...scope, center: cf, width: Math.min(1, factor * B) }, T),
  );
  return lockTracks(samples, tracks, { ...scope, energy: 0 });
}

/** A wide sweep can be too faint for its band to show, and still repeat plainly. */
export function searchPeriodsAnywhere(samples: Iq, start: number, end: number): Fit[] {
  const finder = new PeriodFinder(samples, { start, end });
  const found = FAINT_WIDTHS.flatMap((width) => {
    const bands = Math.ceil(3 / width);
    return Array.from({ length: bands }, (_, band) => ({ center: band / bands - 0.5, width })).flatMap((band) =>
      finder
        .within(band)
        .slice(0, 2)
        .map((period) => ({ ...period, ...band })),
    );
  }).sort((a, b) => b.value - a.value);
  const distinct = found.filter(
    ({ period, center, width }, index) =>
      !found
        .slice(0, index)
        .some((other) => isSamePeriod(other.period, period) && Math.abs(other.center - center) < width),
  );
  const reach = (end - start) / 4;
  const tracks = distinct
    .slice(0, FAINT_PERIODS)
    .flatMap(({ period, center, width }) =>
      [...new Set([width, Math.max(...FAINT_WIDTHS)])].flatMap((wide) =>
        findTracks(samples, { start, end, reach, center, width: 1.4 * wide, energy: 0 }, period),
      ),
    );
  return lockTracks(samples, tracks, { reach, energy: 0 });
}

export function searchHopCodes(samples: Iq, scope: Scope): Fit[] {
  const wider = { ...scope, width: Math.min(1, 1.2 * scope.width) };
  const trains = scope.energy < 2 * WEAK_ENERGY ? findHopTrains(samples, wider).slice(0, 2) : countHops(samples, wider);
  return trains
    .filter(({ energy }) => energy > CHANCE_ENERGY)
    .flatMap(({ start, end, hops }) => searchHops(samples, { ...wider, start, end }, hops));
}

/** Any smooth law, from a guess whose frequency is everywhere within a tenth of its band. */
export function lockGuess(samples: Iq, guess: Candidate, scope: Scope): Fit[] {
  const block = firstBlockFor(guess, scope);
  const locked = lockGradually(samples, harmonicOf(guess, 1), edgesOf(guess, scope.reach / 2), block, true);
  const { parts } = locked;
  const restored = parts.map((part, index) =>
    isRoundedChirp(part) ? { ...part, phasestate_num: guess.parts[index].phasestate_num } : part,
  );
  return [tighten(samples, refine(samples, { ...locked, parts: restored }, 2 * scope.reach, true))];
}

/** The chirp-like codes whose number of chips is what a chirp's slope implies. */
export function codesOfChirp({ candidate }: Fit, { start, end }: Scope): Code[] {
  const chips = Math.abs(sweepsOf(candidate).slope) * (end - start) ** 2;
  return chips < Math.min(MOST_CHIPS, (end - start) / 1.5) ? codesNear(chips, candidate.parts[0].sweep) : [];
}

/** What the searches of one family have in common, so that two guesses of a kind cost one search. */
export function kindOf({ parts }: Candidate): string {
  const kinds = parts.map((part) => {
    if (isHopped(part)) return `${slotCount(part)} hops`;
    if (isStepped(part)) return part.Code ? 'written' : 'code';
    if (part.T !== undefined) return 'periodic';
    const isLinear = part.type === 'LFM' || isRoundedChirp(part);
    return isLinear ? `${slotCount(part)} sweeps ${part.sweep}` : part.type;
  });
  return kinds.join();
}

/** Searches the family of a guess of one part, near it. */
export function followGuess(samples: Iq, guess: Candidate, scope: Scope): Fit[] {
  const [part] = guess.parts;
  const share = guessShare(scope);
  if (part.type === 'CW') return searchTone(samples, scope);
  if (isHopped(part)) return searchHops(samples, { ...scope, width: Math.min(1, 1.2 * scope.width) }, slotCount(part));
  if (isStepped(part)) {
    if (modulationOf(part.type).code) return searchWrittenCodes(samples, scope);
    const isListed = commonCodes().some((code) => JSON.stringify(code.part) === JSON.stringify({ ...part, cf: 0 }));
    return searchCodes(samples, scope, isListed ? commonCodes() : [...commonCodes(), codeOf(part)]);
  }
  if (part.T !== undefined) {
    const { T } = part;
    const near = new PeriodFinder(samples, scope)
      .within(scope)
      .filter(({ period }) => Math.abs(period / T - 1) < 2 * share);
    const measured = near.slice(0, scope.energy < WEAK_ENERGY ? 2 : 1).map(({ period }) => period);
    return searchPeriods(samples, scope, measured.length > 0 && T < guess.pw / 2 ? measured : [...measured, T]);
  }
  if (part.type !== 'LFM' && !isRoundedChirp(part)) return lockGuess(samples, guess, scope);
  const sweeps = { ...sweepsOf(guess), start: scope.start, end: scope.end };
  const slopeReach = share * Math.abs(sweeps.slope) + 4 * (sweeps.repeats / guess.pw) ** 2;
  const isLong = (scope.width * guess.pw) / sweeps.repeats > MOST_TRIED_CYCLES;
  const found = isLong
    ? pulledIn(samples, scope, sweeps)
    : findSweeps(samples, sweeps, slopeReach, share * scope.width, scope.reach);
  return readChirp(samples, scope, found, [...new Set([...COMMON_STATES, part.phasestate_num ?? 2])]);
}
