/** What is known at one moment, and the one rule that turns it into a channel's status at a place. */
import { type Disc, holds, METRES_PER_DEGREE } from '../geography.js';
import type { Availability, Channel, Place, Spot } from '../protocol.js';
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

/** The present evidence. Given a place, it leaves out most of what cannot bear on it. */
export function evidenceNow({ database, policy, now }: Store, near?: Place): Evidence {
  const isNear = `(:latitude IS NULL OR abs(latitude - :latitude) * ${METRES_PER_DEGREE} <= rangeM + 1)`;
  const parameters = { now: now(), latitude: near?.latitude ?? null };
  const watches = database.all<Watch>(
    `SELECT sensor, latitude, longitude, rangeM, lowHz, highHz, endedAt + :freshMs AS endsAt, powerDb
     FROM accounts CROSS JOIN watches ON accounts.id = sensor
     WHERE role = 'sensor' AND tokenHash IS NOT NULL AND ${isNear} AND endedAt > :now - :freshMs AND endedAt <= :now`,
    { ...parameters, freshMs: Math.round(1000 * policy.freshS) },
  );
  // Whenever they began, so that setting the clock back opens no channel.
  return {
    watches,
    closures: database.all<Closure>(`SELECT * FROM closures WHERE endsAt > :now AND ${isNear}`, parameters),
  };
}

/** The evidence at a past moment, or now. */
export function evidenceAt(store: Store, at: number | undefined): Evidence {
  if (at === undefined) return evidenceNow(store);
  const { database, policy } = store;
  // Beside max(), SQLite takes the other columns from the row that holds the maximum.
  const watches = database.all<Watch>(
    `SELECT sensor, latitude, longitude, rangeM, lowHz, highHz, max(endedAt) + :freshMs AS endsAt, powerDb
     FROM reports INDEXED BY reportsByTime JOIN accounts ON accounts.id = sensor
     WHERE endedAt > :at - :freshMs AND endedAt <= :at AND vouches AND tokenHash IS NOT NULL
     GROUP BY sensor, lowHz, highHz`,
    { at, freshMs: Math.round(1000 * policy.freshS) },
  );
  return {
    watches,
    closures: database.all<Closure>('SELECT * FROM closures WHERE endsAt > :at AND startsAt <= :at', { at }),
  };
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
