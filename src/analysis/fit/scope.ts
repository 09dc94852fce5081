/** Where to search, from a box or from a guess. */
import type { Box } from '../../dsp/find/box.js';
import type { Iq } from '../../dsp/iq.js';
import { boxOfPulse } from '../../model/pulse-box.js';
import { type Candidate, clamp, endOf, type Scope, UNIT_RECEIVER } from './candidate.js';
import { energyInBox } from './leftover.js';

/** A pulse this weak is the least that any search can find. */
const LEAST_ENERGY = 60;
/** An edge is off by about this many times the pulse's length over its energy, within these shares of its length. */
const EDGE_NATS = 22;
const EDGE_SHARES = [0.01, 0.14] as const;
/** The network's edges are no better than this share of the length, however strong the pulse. */
const GUESS_EDGE_SHARE = 0.04;

export function scopeOfBox(samples: Iq, box: Box): Scope {
  const energy = Math.max(LEAST_ENERGY, energyInBox(samples, box).energy);
  const reach = Math.max(2, (box.end - box.first) * clamp(EDGE_NATS / energy, ...EDGE_SHARES));
  const [start, end] = [box.first - 0.5, box.end - 0.5];
  return { start, end, reach, center: (box.low + box.high) / 2, width: box.high - box.low, energy };
}

/** The guess's own time and band. Where its edges agree with those of a strong pulse's box, the box's are better. */
export function scopeOfGuess(guess: Candidate, found: Scope): Scope {
  const { low, high } = boxOfPulse(guess, guess.start, UNIT_RECEIVER);
  const band = { center: (low + high) / 2, width: Math.min(1, 1.1 * (high - low)) };
  const reach = Math.max(found.reach, GUESS_EDGE_SHARE * guess.pw);
  const apart = Math.max(Math.abs(guess.start - found.start), Math.abs(endOf(guess) - found.end));
  if (found.reach < reach / 2 && apart < reach) return { ...found, ...band };
  return { ...found, ...band, start: guess.start, end: endOf(guess), reach };
}
