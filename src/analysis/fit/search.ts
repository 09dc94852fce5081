/** Which searches run, and in what order. Each runs only while the pulse is not yet explained. */
import type { Pulse } from '../../compiler/pulse.js';
import type { Box } from '../../dsp/find/box.js';
import { findBoxes } from '../../dsp/find/boxes.js';
import { type Candidate, endOf, type Scope } from './candidate.js';
import type { Contest } from './contest.js';
import { followGuess, kindOf, WEAK_ENERGY } from './families.js';
import { hintStages } from './hints.js';
import { HybridSearches } from './hybrids.js';
import { unionOf } from './leftover.js';
import { scopeOfBox, scopeOfGuess } from './scope.js';
import { closeRivals, commonStages, faintStages, growingStages, rareStages, runStages } from './stages.js';
import { isNoiseLike } from './steadiness.js';

/** The network's guesses at the pulse in one of the boxes, likeliest first. */
export type Guesser = (boxIndex: number) => Promise<Candidate[]>;

/** A box misses a part of the pulse if that part holds this share of its energy. */
const MISSED_PART = 0.3;

/** The whole pulse's scope. A box may hold only the narrower of two parts, and then the other is in what a fit leaves. */
function wholeScope(contest: Contest): Scope {
  const { leader, samples, box } = contest;
  const scope = scopeOfBox(samples, box);
  if (!leader) return scope;
  const { missed, energy, residual } = contest.leftoverOf(leader);
  if (missed - energy < MISSED_PART * leader.energy) return scope;
  return scopeOfBox(samples, unionOf(box, findBoxes(residual, 1)[0]));
}

/** Follows each guess of a kind not tried yet. */
function followGuesses(contest: Contest, guesses: readonly Candidate[], scope: Scope, hybrids: HybridSearches): void {
  const tried = new Set<string>();
  for (const guess of guesses) {
    if (tried.has(kindOf(guess))) continue;
    tried.add(kindOf(guess));
    const single = () => followGuess(contest.samples, guess, scopeOfGuess(guess, scope));
    runStages(contest, guess.parts.length === 1 ? [single] : hybrids.near(guess));
    const { leader } = contest;
    if (guess === guesses[0] && leader && kindOf(leader.candidate) === kindOf(guess)) {
      const apart = Math.max(
        Math.abs(leader.candidate.start - guess.start),
        Math.abs(endOf(leader.candidate) - endOf(guess)),
      );
      if (apart < guess.pw / 8) contest.confirm(leader);
    }
  }
}

function tryHints(contest: Contest, hints: readonly Pulse[], scope: Scope): boolean {
  for (const stage of hints.flatMap((hint) => hintStages(contest.samples, hint, scope))) {
    contest.add(stage());
    if (contest.isExplained) return true;
  }
  return false;
}

/** Fills the contest with fits. Its own box is the first of `boxes`. */
export async function search(contest: Contest, boxes: readonly Box[], hints: readonly Pulse[], guess: Guesser) {
  const { samples } = contest;
  const scope = scopeOfBox(samples, contest.box);
  if (tryHints(contest, hints, scope) || isNoiseLike(samples, contest.box)) return;

  let hybrids = new HybridSearches(contest, scope);
  followGuesses(contest, await guess(0), scope, hybrids);
  runStages(contest, commonStages(contest, scope));
  runStages(contest, growingStages(contest, scope));
  if (scope.energy < WEAK_ENERGY) {
    for (let index = 1; index < boxes.length && !contest.isLocked; index++) {
      const other = scopeOfBox(samples, boxes[index]);
      followGuesses(contest, await guess(index), other, new HybridSearches(contest, other));
      runStages(contest, [...commonStages(contest, other), ...growingStages(contest, other)]);
    }
    if (!contest.isLocked) runStages(contest, [...faintStages(contest), ...growingStages(contest, scope)]);
  }

  if (contest.hasRoom) {
    const whole = wholeScope(contest);
    if (whole.start !== scope.start || whole.end !== scope.end) hybrids = new HybridSearches(contest, whole);
    runStages(contest, [...hybrids.behindRestarts(), ...rareStages(contest, scope), ...hybrids.blind()]);
  }
  for (const stage of hybrids.behindRestarts()) contest.add(stage());
  contest.add(closeRivals(contest, scope));
}
