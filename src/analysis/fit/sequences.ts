/** Parts that follow each other. Each share of the pulse is searched as a pulse of its own, and then they are joined. */
import { modulationOf } from '../../../grammar/catalogue.js';
import type { Part } from '../../compiler/pulse.js';
import { findBoxes } from '../../dsp/find/boxes.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { between, type Candidate, clamp, edgesOf, endOf, isStepped, type Scope } from './candidate.js';
import { Contest } from './contest.js';
import { newton } from './newton.js';
import { type Fit, tighten, weigh } from './refine.js';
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
  const [{ candidate, edges, ...rest }] = contest.ranked();
  const moved = { ...edges, start: edges.start + first, end: edges.end + first };
  return { ...rest, candidate: { ...candidate, start: candidate.start + first }, edges: moved };
}

/** The part said again for exactly its share, with its phase kept where it lies. */
function partBetween(samples: Iq, { candidate, loose }: Fit, start: number, end: number): Part {
  const isThere = isStepped(candidate.parts[0]);
  const edges = edgesOf(between([], start, end), PINNED);
  return (isThere ? candidate : newton(samples, candidate, edges, { loose })).parts[0];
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

  const [first, last] = [shares[0], shares[count - 1]];
  const [start, end] = [first.candidate.start, endOf(last.candidate)];
  const timeOf = (index: number): number => start + (index * (end - start)) / count;
  const parts = shares.map((fit, index) => partBetween(samples, fit, timeOf(index), timeOf(index + 1)));
  const edges = { start, end, startSigma: first.edges.startSigma, endSigma: last.edges.endSigma };
  const joined: Candidate = newton(samples, between(parts, start, end), edges, { loose: true });
  return [tighten(samples, weigh(samples, joined, edges, true))];
}
