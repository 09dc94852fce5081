/** The radio environment map: one channel over place at a moment, and every channel over time. */
import {
  type Bounds,
  boundsOf,
  type Disc,
  distanceM,
  holds,
  METRES_PER_DEGREE,
  metresPerDegreeEast,
} from '../geography.js';
import type { Channel, EnvironmentMap, Place, Timeline } from '../protocol.js';
import { availabilityOf, evidenceAt, overlaps, type Watch } from './evidence.js';
import { listSensors } from './reports.js';
import type { Store } from './store.js';

/** Keeps a weight finite at the sensor itself. */
const NEAREST_M = 1;
const WHOLE_WORLD: Bounds = { south: -90, north: 90, west: -180, east: 180 };

/** The mean, in dB, of the sensors in range, each weighted by its inverse square distance. */
function interpolatePower(watches: readonly Watch[], place: Place): number | null {
  let sum = 0;
  let weights = 0;
  for (const watch of watches) {
    if (!holds(watch, place)) continue;
    const weight = 1 / Math.max(NEAREST_M, distanceM(watch, place)) ** 2;
    sum += weight * watch.powerDb;
    weights += weight;
  }
  return weights > 0 ? Math.round((10 * sum) / weights) / 10 : null;
}

/** A grid over everywhere that a sensor can close, with `size` nearly square cells along its longer side. */
export function mapOf(
  store: Store,
  { lowHz, highHz }: Channel,
  past: number | undefined,
  size: number,
): EnvironmentMap {
  const at = past ?? store.now();
  const channel = { lowHz, highHz };
  const reaches = listSensors(store, at).map((sensor) => ({ ...sensor, rangeM: sensor.rangeM + store.policy.marginM }));
  const bounds = reaches.length > 0 ? boundsOf(reaches) : WHOLE_WORLD;
  const { south, north, west, east } = bounds;
  const heightM = (north - south) * METRES_PER_DEGREE;
  const widthM = (east - west) * metresPerDegreeEast((north + south) / 2);
  const [rows, columns] = [heightM, widthM].map((sideM) => Math.ceil(size * (sideM / Math.max(heightM, widthM))));

  const evidence = evidenceAt(store, past);
  const cells = Array.from({ length: rows }, (_, row) => {
    const latitude = north - ((row + 0.5) * (north - south)) / rows;
    const reachesRow = (area: Disc & Channel): boolean =>
      overlaps(area, channel) && Math.abs(area.latitude - latitude) * METRES_PER_DEGREE <= area.rangeM;
    const near = { watches: evidence.watches.filter(reachesRow), closures: evidence.closures.filter(reachesRow) };
    return Array.from({ length: columns }, (_, column) => {
      const spot = { latitude, longitude: west + ((column + 0.5) * (east - west)) / columns, lowHz, highHz };
      return { status: availabilityOf(near, spot).status, powerDb: interpolatePower(near.watches, spot) };
    });
  });
  return { at, ...channel, ...bounds, cells };
}

/** Each channel that was watched or closed in `slotCount` slots, each of whole seconds, that end just after `to`. */
export function timelineOf({ database }: Store, to: number, slotMs: number, slotCount: number): Timeline {
  // Slots are aligned to the clock, so that one does not change as time moves on.
  const end = (Math.floor(to / slotMs) + 1) * slotMs;
  const from = end - slotCount * slotMs;
  const channels = new Map<string, Timeline['channels'][number]>();
  const rowOf = ({ lowHz, highHz }: Channel): Timeline['channels'][number] => {
    const row = channels.get(`${lowHz} ${highHz}`) ?? { lowHz, highHz, slots: [], closures: [] };
    channels.set(`${lowHz} ${highHz}`, row);
    return row;
  };
  const slots = database.all<Channel & { slot: number; radar: number; powerDb: number | null }>(
    `SELECT lowHz, highHz, CAST((startsAt - :from) / :slotMs AS INTEGER) AS slot, max(radar) AS radar, max(powerDb) AS powerDb
     FROM seconds WHERE startsAt >= :from AND startsAt < :end GROUP BY lowHz, highHz, slot`,
    { from, end, slotMs },
  );
  for (const { slot, radar, powerDb, ...channel } of slots)
    rowOf(channel).slots.push({ slot, radar: radar === 1, powerDb });
  const closures = database.all<Channel & { startsAt: number; endsAt: number }>(
    'SELECT lowHz, highHz, startsAt, endsAt FROM closures WHERE endsAt > :from AND startsAt < :end ORDER BY startsAt',
    { from, end },
  );
  for (const { startsAt, endsAt, ...channel } of closures) rowOf(channel).closures.push({ startsAt, endsAt });
  const ordered = [...channels.values()].sort(
    (first, second) => first.lowHz - second.lowHz || first.highHz - second.highHz,
  );
  return { from, slotMs, slotCount, channels: ordered };
}
