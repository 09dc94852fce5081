/** Where a locked pulse begins and ends. */
import type { Iq } from '../../dsp/iq.js';
import { type Candidate, clamp, type Edges, endOf, ONE_SAMPLE_SIGMA, sampleAt } from './candidate.js';
import { RunningSum } from './running-sum.js';

/** An edge's own amplitude replaces the pulse's when they differ by this many nats. */
const UNEVEN_NATS = 9;
/** A tapered pulse is taken to end where it falls below half this share of its mean amplitude. */
const FAINTEST_EDGE = 0.3;
/** A ramp shows only in a pulse with this much power over the noise's. */
const RAMP_POWER = 8;
/** Places this far below the best, in nats, add nothing to a posterior. */
const NEGLIGIBLE_NATS = 12;
/** Two standard deviations from its peak, a log-likelihood has fallen by this much. */
const TWO_SIGMA_NATS = 2;
/**
 * A posterior is summed over this many steps each way, and again on a coarser grid if it proves this many steps wide.
 */
const GRID_REACH = 4;
const WIDER = 1.4;

const running = new RunningSum();

/** The complex amplitude just inside an edge: the whole pulse's, unless it droops or ripples. */
function amplitudeInside(candidate: Candidate, edge: number, inwards: 1 | -1): { re: number; im: number } {
  running.sum(candidate.start, endOf(candidate));
  let [re, im] = [running.re / candidate.pw, running.im / candidate.pw];
  const least = FAINTEST_EDGE * Math.hypot(re, im);
  for (const share of [1 / 4, 1 / 16]) {
    const length = Math.max(2, Math.round(share * candidate.pw));
    running.sum(Math.min(edge, edge + inwards * length), Math.max(edge, edge + inwards * length));
    const [nearRe, nearIm] = [running.re / length, running.im / length];
    if (((nearRe - re) ** 2 + (nearIm - im) ** 2) * length > UNEVEN_NATS) [re, im] = [nearRe, nearIm];
  }
  const raise = Math.max(1, least / (Math.hypot(re, im) || 1));
  return { re: re * raise, im: im * raise };
}

/** The posterior mean and deviation of one edge, which lies between two samples. */
function edgePosterior(
  candidate: Candidate,
  edge: number,
  inwards: 1 | -1,
  reach: number,
  re: number,
  im: number,
): [number, number] {
  const inner = Math.min(reach, 0.45 * candidate.pw);
  const first = clamp(sampleAt(edge - (inwards === 1 ? reach : inner)), running.first, running.end);
  const last = clamp(sampleAt(edge + (inwards === 1 ? inner : reach)), first, running.end);
  const { totals } = running;
  const power = re * re + im * im;
  const origin = running.first;
  const natsAt = (sample: number): number =>
    inwards * (power * sample - 2 * (re * totals[2 * (sample - origin)] + im * totals[2 * (sample - origin) + 1]));
  let best = -Infinity;
  for (let sample = first; sample <= last; sample++) {
    const nats = natsAt(sample);
    if (nats > best) best = nats;
  }
  let total = 0;
  let sum = 0;
  let squares = 0;
  for (let sample = first; sample <= last; sample++) {
    const below = best - natsAt(sample);
    if (below > NEGLIGIBLE_NATS) continue;
    const weight = Math.exp(-below);
    total += weight;
    sum += weight * (sample - first);
    squares += weight * (sample - first) * (sample - first);
  }
  const mean = sum / total;
  return [first + mean - 0.5, Math.sqrt(Math.max(0, squares / total - mean * mean) + ONE_SAMPLE_SIGMA ** 2)];
}

/**
 * A real pulse rises over some time. How far a lower threshold would move its edge is part of that edge's deviation.
 */
function gateEdge(candidate: Candidate, edge: number, inwards: 1 | -1, reach: number): [number, number] {
  const { re, im } = amplitudeInside(candidate, edge, inwards);
  const [time, sigma] = edgePosterior(candidate, edge, inwards, reach, re, im);
  if (re * re + im * im < RAMP_POWER) return [time, sigma];
  const [outer] = edgePosterior(candidate, time, inwards, Math.min(reach, 4 + candidate.pw / 8), re / 2, im / 2);
  return [time, Math.hypot(sigma, outer - time)];
}

/** The edges by where the candidate's phase, carried on past them, stops matching the samples. */
export function gateEdges(samples: Iq, candidate: Candidate, reach: number): Edges {
  running.demodulate(samples, candidate, candidate.start - reach, endOf(candidate) + reach);
  const [start, startSigma] = gateEdge(candidate, candidate.start, 1, reach);
  const [end, endSigma] = gateEdge(candidate, endOf(candidate), -1, reach);
  return { start, end: Math.max(end, start + 1), startSigma, endSigma };
}

export type EdgeScore = (start: number, end: number) => number;

/** About how far from 0 the function falls by one sigma's worth. */
function widthAbout(valueAt: (offset: number) => number, least: number, most: number): number {
  const floor = valueAt(0) - TWO_SIGMA_NATS;
  let offset = least;
  while (offset < most && Math.max(valueAt(offset), valueAt(-offset)) > floor) offset *= 2;
  return Math.max(least, offset / 2);
}

/** The means and deviations of the posterior on a grid about its peak, whose steps are the deviations expected. */
function gridPosterior(score: EdgeScore, about: Edges, peak: number): Edges {
  const moments = { total: 0, early: 0, late: 0, earlySquared: 0, lateSquared: 0 };
  for (let early = -GRID_REACH; early <= GRID_REACH; early++) {
    for (let late = -GRID_REACH; late <= GRID_REACH; late++) {
      const nats = score(about.start + early * about.startSigma, about.end + late * about.endSigma) - peak;
      const weight = Math.exp(Math.min(nats, NEGLIGIBLE_NATS));
      moments.total += weight;
      moments.early += weight * early;
      moments.late += weight * late;
      moments.earlySquared += weight * early * early;
      moments.lateSquared += weight * late * late;
    }
  }
  const [early, late] = [moments.early / moments.total, moments.late / moments.total];
  const spread = (squared: number, mean: number): number =>
    Math.sqrt(Math.max(0, squared / moments.total - mean * mean) + 1 / 12);
  return {
    start: about.start + early * about.startSigma,
    end: about.end + late * about.endSigma,
    startSigma: Math.max(ONE_SAMPLE_SIGMA, about.startSigma * spread(moments.earlySquared, early)),
    endSigma: Math.max(ONE_SAMPLE_SIGMA, about.endSigma * spread(moments.lateSquared, late)),
  };
}

/**
 * The edges by a log-likelihood that may be jagged: its peak from ever finer grids, and then the posterior about that.
 */
export function searchEdges(score: EdgeScore, candidate: Candidate, reach: number): Edges {
  let [start, end] = [candidate.start, endOf(candidate)];
  let best = score(start, end);
  // One misplaced sample costs about the power of a sample, so weak pulses need no fine grid.
  const finest = clamp((0.4 * candidate.pw) / best, 1 / 64, reach / 2);
  for (let step = reach / 2; step >= finest; step /= 2) {
    const [middleStart, middleEnd] = [start, end];
    for (let early = -2; early <= 2; early++) {
      for (let late = -2; late <= 2; late++) {
        const [from, to] = [middleStart + early * step, middleEnd + late * step];
        const value = to - from >= 1 ? score(from, to) : 0;
        if (value > best) [best, start, end] = [value, from, to];
      }
    }
  }
  const startSigma = widthAbout((offset) => score(start + offset, end), 2 * ONE_SAMPLE_SIGMA, candidate.pw / 16);
  const endSigma = widthAbout((offset) => score(start, end + offset), 2 * ONE_SAMPLE_SIGMA, candidate.pw / 16);
  const first = gridPosterior(score, { start, end, startSigma, endSigma }, best);
  const isWider = first.startSigma > WIDER * startSigma || first.endSigma > WIDER * endSigma;
  return isWider ? gridPosterior(score, { ...first, start, end }, best) : first;
}
