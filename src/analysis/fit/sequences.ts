/**
 * Parts that follow each other. Each share of the pulse is searched as a pulse of its own, and then they are joined.
 */
import { modulationOf } from '../../../grammar/catalogue.js';
import type { Part } from '../../compiler/pulse.js';
import { findBoxes } from '../../dsp/find/boxes.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { between, type Candidate, clamp, type Edges, edgesOf, isStepped, type Scope } from './candidate.js';
import { Contest } from './contest.js';
import { inverseOf } from './matrix.js';
import { newton } from './newton.js';
import { type Fit, refine, tighten, weigh } from './refine.js';
import { closeRivals } from './rivals.js';
import { scopeOfBox } from './scope.js';
import { commonStages, runStages } from './stages.js';

/** A share of which no single part explains more than this is not a part. */
const MOST_LEFT = 0.3;
const FEWEST_SAMPLES = 16;
const PINNED = 1e-3;

/** The best single part between two times, which it should fill. */
function searchShare(samples: Iq, from: number, to: number, reach: number): Fit | undefined {
  const [first, end] = [from, to].map((time) => clamp(Math.round(time), 0, sampleCount(samples)));
  if (end - first < FEWEST_SAMPLES) return undefined;
  const share = sliceIq(samples, first, end);
  const box = { ...findBoxes(share, 1)[0], first: 0, end: end - first };
  const contest = new Contest(share, box);
  const scope = { ...scopeOfBox(share, box), reach };
  runStages(contest, commonStages(contest, scope));
  contest.add(closeRivals(contest, scope));
  if (contest.shareLeft > MOST_LEFT) return undefined;
  // Its inner edges can be timed only with the samples beyond the share.
  const [{ candidate, loose }] = contest.ranked();
  return refine(samples, { ...candidate, start: candidate.start + first }, reach, loose);
}

/** The part said again for exactly its share, with its phase kept where it lies. */
function partBetween(samples: Iq, { candidate, loose }: Fit, start: number, end: number): Part {
  const isThere = isStepped(candidate.parts[0]);
  const edges = edgesOf(between([], start, end), PINNED);
  return (isThere ? candidate : newton(samples, candidate, edges, { loose })).parts[0];
}

/** The pulse's edges by weighted least squares, given that its shares' edges divide it evenly. */
function evenEdges(shares: readonly Fit[]): Edges {
  const marks = shares.flatMap(({ edges }, index) => [
    { fraction: index / shares.length, time: edges.start, weight: edges.startSigma ** -2 },
    { fraction: (index + 1) / shares.length, time: edges.end, weight: edges.endSigma ** -2 },
  ]);
  const total = (term: (fraction: number, time: number) => number): number =>
    marks.reduce((sum, { fraction, time, weight }) => sum + weight * term(fraction, time), 0);
  const cross = total((fraction) => fraction * (1 - fraction));
  const [[startVariance, covariance], [, endVariance]] = inverseOf([
    [total((fraction) => (1 - fraction) ** 2), cross],
    [cross, total((fraction) => fraction ** 2)],
  ]);
  const [early, late] = [total((fraction, time) => (1 - fraction) * time), total((fraction, time) => fraction * time)];
  return {
    start: startVariance * early + covariance * late,
    end: covariance * early + endVariance * late,
    startSigma: Math.sqrt(startVariance),
    endSigma: Math.sqrt(endVariance),
  };
}

export function searchSequence(samples: Iq, scope: Scope, count: number): Fit[] {
  const length = (scope.end - scope.start) / count;
  const shares: Fit[] = [];
  for (let index = 0; index < count; index++) {
    const from = scope.start + index * length;
    const margin = { before: index === 0 ? scope.reach : 0, after: index === count - 1 ? scope.reach : 0 };
    const fit = searchShare(samples, from - margin.before, from + length + margin.after, 1.5 * scope.reach);
    if (!fit) return [];
    shares.push(fit);
  }
  const families = new Set(shares.map(({ candidate }) => modulationOf(candidate.parts[0].type).family));
  // Hop codes in a row are one longer hop code, and many short phase codes in a row can mimic any phases.
  if (families.size > 1 || families.has('FC') || (count > 2 && families.has('PM'))) return [];

  const edges = evenEdges(shares);
  const { start, end } = edges;
  const timeOf = (index: number): number => start + (index * (end - start)) / count;
  const parts = shares.map((fit, index) => partBetween(samples, fit, timeOf(index), timeOf(index + 1)));
  const joined: Candidate = newton(samples, between(parts, start, end), edges, { loose: true });
  return [tighten(samples, weigh(samples, joined, edges, true))];
}
