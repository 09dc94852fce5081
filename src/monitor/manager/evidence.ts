/** What is known at one moment, and the one rule that turns it into a channel's status at a place. */
import { type Disc, holds } from '../geography.js';
import type { Availability, Channel, Spot } from '../protocol.js';
import type { Store } from './store.js';

/** A sensor's word on one channel, which holds until its latest report goes stale. */
export interface Watch extends Disc, Channel {
  readonly sensor: string;
  readonly endsAt: number;
  readonly powerDb: number;
}

export interface Closure extends Disc, Channel {
  readonly sensor: string;
  readonly startsAt: number;
  readonly endsAt: number;
}

export interface Evidence {
  readonly watches: readonly Watch[];
  readonly closures: readonly Closure[];
}

export function overlaps(first: Channel, second: Channel): boolean {
  return first.lowHz < second.highHz && second.lowHz < first.highHz;
}

export function evidenceAt({ database, policy, now }: Store, at: number): Evidence {
  // Beside max(), SQLite takes the other columns from the row that holds the maximum.
  const watches = database.all<Watch>(
    `SELECT sensor, latitude, longitude, rangeM, lowHz, highHz, max(endedAt) + :freshMs AS endsAt, powerDb
     FROM reports INDEXED BY reportsByTime JOIN accounts ON accounts.id = sensor
     WHERE endedAt > :at - :freshMs AND endedAt <= :at AND vouches AND tokenHash IS NOT NULL
     GROUP BY sensor, lowHz, highHz`,
    { at, freshMs: Math.round(1000 * policy.freshS) },
  );
  // A closure that starts after the present means that our clock was set back, and it still holds.
  const closures = database.all<Closure>(
    'SELECT * FROM closures WHERE endsAt > :at AND (startsAt <= :at OR startsAt > :now)',
    { at, now: now() },
  );
  return { watches, closures };
}

/** Until when the watches leave no part of the channel unwatched, or undefined if they already do. */
function watchedUntil(watches: readonly Watch[], { lowHz, highHz }: Channel): number | undefined {
  let until = Infinity;
  // Walk up the channel, each time on the watch that lasts longest of those that hold the frequency reached.
  for (let reachedHz = lowHz; reachedHz < highHz; ) {
    let best: Watch | undefined;
    for (const watch of watches) {
      if (watch.lowHz <= reachedHz && reachedHz < watch.highHz && (!best || watch.endsAt > best.endsAt)) best = watch;
    }
    if (!best) return undefined;
    until = Math.min(until, best.endsAt);
    reachedHz = best.highHz;
  }
  return until;
}

export function affects(area: Disc & Channel, spot: Spot): boolean {
  return overlaps(area, spot) && holds(area, spot);
}

/** One detection outweighs any number of quiet sensors, and a channel is clear only if all of it is watched. */
export function availabilityOf({ watches, closures }: Evidence, spot: Spot): Availability {
  const closing = closures.filter((closure) => affects(closure, spot));
  if (closing.length > 0) return { status: 'closed', until: Math.max(...closing.map(({ endsAt }) => endsAt)) };
  const watching = watches.filter((watch) => affects(watch, spot));
  const until = watchedUntil(watching, spot);
  return until === undefined ? { status: 'unwatched', until: null } : { status: 'clear', until };
}
