/** How a train's carrier moves from pulse to pulse, or from burst to burst. */
import { extremesOf, medianOf } from '../../dsp/statistics.js';
import type { PulseReport } from '../report.js';
import type { Train } from './bursts.js';
import { byCarrier } from './likeness.js';

export interface Agility {
  /** `cycle`: the offsets are taken in turn. `choice`: any of them. `range`: anywhere between the two. */
  readonly kind: 'cycle' | 'choice' | 'range';
  /** In Hz, from the sentence's carrier. */
  readonly offsets: readonly number[];
  /** Pulses for which a carrier is kept: 1, or a whole dwell. */
  readonly dwell: number;
}

/** A set of carriers this much smaller than the largest is stray measurements, if no more than this share is in such sets. */
const STRAY_SHARE = 0.15;
const LEAST_DWELL = 3;
const LONGEST_CYCLE = 64;

interface Hop {
  readonly slot: number;
  readonly carrier: number;
}

/** The carriers of the shortest cycle that every hop agrees with, if one has been seen at least twice over. */
function cycleOf(hops: readonly Hop[]): number[] | undefined {
  for (let length = 2; length <= Math.min(LONGEST_CYCLE, (hops[hops.length - 1].slot + 1) / 2); length++) {
    const cycle = new Map<number, number>();
    const agrees = hops.every(({ slot, carrier }) => {
      if (!cycle.has(slot % length)) cycle.set(slot % length, carrier);
      return cycle.get(slot % length) === carrier;
    });
    if (agrees && cycle.size === length) return Array.from({ length }, (_, place) => cycle.get(place) ?? 0);
  }
  return undefined;
}

/** The carrier in the middle of those used, and how they are used. Undefined for a train that keeps to one. */
export function agilityOf({ bursts, clear }: Train<PulseReport>): { carrierHz: number; agility: Agility } | undefined {
  const sets = byCarrier(clear);
  if (sets.some((set) => set.length >= (1 - STRAY_SHARE) * clear.length)) return undefined;
  const carriers = sets.map((set) => medianOf(set.map(({ parts }) => parts[0].cf)));
  const carrierOf = new Map(sets.flatMap((set, carrier) => set.map((pulse) => [pulse, carrier] as const)));
  let before = 0;
  let hops: Hop[] = bursts.flatMap(({ pulses, slots }) => {
    const first = before;
    before += slots[slots.length - 1] + 1;
    return pulses.flatMap((pulse, index) => {
      const carrier = carrierOf.get(pulse);
      return carrier === undefined ? [] : [{ slot: first + slots[index], carrier }];
    });
  });
  const changes = hops.filter((hop, index) => hop.carrier !== hops[index - 1]?.carrier);
  const stays = changes.map(({ slot }, index) => (changes[index + 1]?.slot ?? before) - slot);
  const dwell = medianOf(stays) >= LEAST_DWELL ? Math.round(medianOf(stays)) : 1;
  if (dwell > 1) hops = changes.map(({ carrier }, slot) => ({ slot, carrier }));

  const [low, high] = extremesOf(carriers);
  const carrierHz = (low + high) / 2;
  const cycle = cycleOf(hops)?.map((carrier) => carriers[carrier]);
  const isFew = carriers.length <= Math.max(3, hops.length / 3);
  const kind = cycle ? 'cycle' : isFew ? 'choice' : 'range';
  const used = cycle ?? (isFew ? carriers : [low, high]);
  return { carrierHz, agility: { kind, offsets: used.map((carrier) => carrier - carrierHz), dwell } };
}
