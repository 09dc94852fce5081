/** Where a locked pulse begins and ends. */
import type { Iq } from '../../dsp/iq.js';
import { type Candidate, clamp, type Edges, endOf, ONE_SAMPLE_SIGMA, sampleAt } from './candidate.js';
import { RunningSum } from './running-sum.js';

/** An edge's own amplitude replaces the pulse's when they differ by this many nats. */
const UNEVEN_NATS = 9;
/** A tapered pulse is taken to end where it falls below half this share of its mean amplitude. */
const FAINTEST_EDGE = 0.3;
/** Places this far below the best, in nats, add nothing to a posterior. */
const NEGLIGIBLE_NATS = 12;
/** Two standard deviations from its peak, a log-likelihood has fallen by this much. */
const TWO_SIGMA_NATS = 2;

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
function edgePosterior(candidate: Candidate, edge: number, inwards: 1 | -1, reach: number): [number, number] {
  const { re, im } = amplitudeInside(candidate, edge, inwards);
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

/** The edges by where the candidate's phase, carried on past them, stops matching the samples. */
export function gateEdges(samples: Iq, candidate: Candidate, reach: number): Edges {
  running.demodulate(samples, candidate, candidate.start - reach, endOf(candidate) + reach);
  const [start, startSigma] = edgePosterior(candidate, candidate.start, 1, reach);
  const [end, endSigma] = edgePosterior(candidate, endOf(candidate), -1, reach);
  return { start, end: Math.max(end, start + 1), startSigma, endSigma };
}

export type EdgeScore = (start: number, end: number) => number;

/** How far from 0 the function first falls by two sigmas' worth, on each side. */
function extentAbout(valueAt: (offset: number) => number, finest: number, reach: number): [number, number] {
  const floor = valueAt(0) - TWO_SIGMA_NATS;
  const [below, above] = [-1, 1].map((side) => {
    let offset = finest;
    while (offset < reach && valueAt(side * offset) > floor) offset *= Math.SQRT2;
    return offset;
  });
  return [below, above];
}

/** The edges that maximise a log-likelihood that may be jagged, by ever finer grids. */
export function searchEdges(score: EdgeScore, candidate: Candidate, reach: number): Edges {
  let [start, end] = [candidate.start, endOf(candidate)];
  let best = score(start, end);
  // One misplaced sample costs about the power of a sample, so weak pulses need no fine grid.
  const finest = clamp((0.1 * candidate.pw) / best, 1 / 64, reach / 2);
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
  const sigmaOf = (valueAt: (offset: number) => number): number => {
    const [below, above] = extentAbout(valueAt, finest, candidate.pw / 4);
    return Math.max(ONE_SAMPLE_SIGMA, (below + above) / 4);
  };
  return {
    start,
    end,
    startSigma: sigmaOf((offset) => score(start + offset, end)),
    endSigma: sigmaOf((offset) => score(start, end + offset)),
  };
}
