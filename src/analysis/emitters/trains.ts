/** Sorts interleaved pulses into trains. */
import { extremesOf, meanOf, medianOf } from '../../dsp/statistics.js';
import type { PulseReport } from '../report.js';
import { byCarrier, bySentence } from './likeness.js';
import { fitTiming, slotCountOf, slotOffset, startingAt, type Timing } from './timing.js';

/** An unbroken run of a train. Its members are indices into `pulses`. */
export interface Burst<Report> extends Timing {
  readonly pulses: readonly Report[];
}

export interface Train<Report> {
  readonly bursts: readonly Burst<Report>[];
  /** The pulses that were measured well enough to sharpen the sentence. */
  readonly clear: readonly Report[];
}

/** A pause this many times the usual gap ends a burst. */
const BURST_PAUSE = 9;
/** If it recurs regularly, a pause of this many gaps does. */
const LEAST_BURST_GAP = 2;
/** A set of alike pulses is searched for at most this many interleaved trains. */
const MOST_INTERLEAVED = 6;
/** A start is good to so many of its deviations, plus a share of the width. */
const PRECISION = { sigmas: 5, share: 0.02 } as const;
/** Pulses on several carriers are one agile train if one timing holds this share of them, with no more jitter. */
const AGILE = { share: 0.85, jitter: 0.3, leastPulses: 4 } as const;
/** A train is followed through this many empty slots beyond its ends. */
const MOST_EMPTY_AT_ENDS = 3;
/** Two pulses alone, or one, are a train only if they are this clear. */
const CLEAR_ALONE = { explained: 0.75, significance: 60 } as const;

const precisionOf = (pulses: readonly PulseReport[]): number =>
  medianOf(pulses.map(({ startSigma, pw }) => PRECISION.sigmas * startSigma + PRECISION.share * pw));

function splitAtPauses<Report extends PulseReport>(pulses: readonly Report[]): Report[][] {
  const gaps = pulses.slice(1).map(({ start }, index) => start - pulses[index].start);
  const pause = BURST_PAUSE * medianOf(gaps);
  const runs: Report[][] = [[pulses[0]]];
  for (const [index, gap] of gaps.entries()) {
    if (gap > pause) runs.push([]);
    runs[runs.length - 1].push(pulses[index + 1]);
  }
  return runs;
}

/** A cycle of equal gaps and one much longer is not a stagger, but regular bursts. */
function splitAtLongGaps<Report extends PulseReport>(burst: Burst<Report>): Burst<Report>[] {
  const { pri, slots, pulses } = burst;
  const [shortest, longest] = extremesOf(pri);
  const equal = pri.filter((gap) => gap - shortest <= precisionOf(pulses));
  if (equal.length < 2 || equal.length !== pri.length - 1 || longest < LEAST_BURST_GAP * shortest) return [burst];
  const opening = pri.indexOf(longest) + 1;
  const cycleOf = (index: number): number => Math.floor((slots[index] - opening) / pri.length);
  const firsts = [...slots.keys()].filter((index) => index === 0 || cycleOf(index) !== cycleOf(index - 1));
  return firsts.map((first, at) => {
    const own = slots.slice(first, firsts[at + 1]).map((slot) => slot - slots[first]);
    const timing = { ...burst, pri: [meanOf(equal)], slots: own, members: [...own.keys()] };
    return { ...timing, pulses: pulses.slice(first, firsts[at + 1]) };
  });
}

function burstsIn<Report extends PulseReport>(pulses: readonly Report[], most = MOST_INTERLEAVED): Burst<Report>[] {
  if (pulses.length < 2 || most === 0) return [];
  return splitAtPauses(pulses).flatMap((run) => {
    const timing = fitTiming(
      run.map(({ start }) => start),
      precisionOf(run),
    );
    if (!timing) return [];
    const members = new Set(timing.members);
    const burst = { ...startingAt(timing, timing.slots[0]), pulses: timing.members.map((index) => run[index]) };
    const rest = run.filter((_, index) => !members.has(index));
    // Whatever follows a long burst is a fresh start, not one more train among the same pulses.
    const isLong = members.size > 4 * MOST_INTERLEAVED && rest[0]?.start > run[timing.members[members.size - 1]].start;
    return [...splitAtLongGaps(burst), ...burstsIn(rest, isLong ? most : most - 1)];
  });
}

const startOf = ({ pulses }: Burst<PulseReport>): number => pulses[0].start;
const endOf = ({ pulses }: Burst<PulseReport>): number => pulses[pulses.length - 1].start;

function hasSameRhythm(a: Timing, b: Timing, precision: number): boolean {
  const slack = precision + Math.max(a.jitter, b.jitter) * a.pri[0];
  const isAmong = (gap: number): boolean => a.pri.some((other) => Math.abs(gap - other) <= slack + 4 * b.sigma);
  return b.pri.every(isAmong) && (b.pri.length === a.pri.length || b.members.length <= 2 * a.pri.length);
}

/** Bursts of one rhythm that do not overlap are one train. */
function trainsOf<Report extends PulseReport>(bursts: readonly Burst<Report>[]): Train<Report>[] {
  const sets: Burst<Report>[][] = [];
  for (const burst of bursts.toSorted((a, b) => startOf(a) - startOf(b))) {
    const precision = precisionOf(burst.pulses);
    const set = sets.slice(-4 * MOST_INTERLEAVED).findLast((earlier) => {
      const last = earlier[earlier.length - 1];
      const [long, short] = [earlier[0], burst].sort((a, b) => b.pulses.length - a.pulses.length);
      return endOf(last) < startOf(burst) && hasSameRhythm(long, short, precision);
    });
    if (set) set.push(burst);
    else sets.push([burst]);
  }
  return sets.map((set) => ({ bursts: set, clear: set.flatMap(({ pulses }) => pulses) }));
}

/** Pulses of one sentence: one agile train if their times say so, and otherwise trains on each carrier. */
function trainsAmong<Report extends PulseReport>(alike: readonly Report[]): Train<Report>[] {
  const carriers = byCarrier(alike);
  if (carriers.length === 1) return trainsOf(burstsIn(alike));
  const together = trainsOf(burstsIn(alike));
  const apart = carriers.flatMap((set) => trainsOf(burstsIn(set)));
  const isAgile = ({ clear, bursts }: Train<Report>): boolean =>
    clear.length >= Math.max(AGILE.leastPulses, AGILE.share * alike.length) &&
    bursts.every(({ jitter, pri }) => jitter <= AGILE.jitter && extremesOf(pri)[0] >= 0.5 * meanOf(pri));
  // Radars that keep their own exact rhythms on their own carriers are several, however their pulses interleave.
  const [agile] = together.filter(isAgile);
  const isExact = ({ bursts }: Train<Report>): boolean =>
    bursts.every(({ jitter, pri }) => jitter === 0 && pri.length === 1);
  const exactShare =
    apart.filter((train) => isExact(train) && train.clear.length >= 5).flatMap(({ clear }) => clear).length /
    alike.length;
  if (agile && (isExact(agile) || exactShare < AGILE.share)) return together;
  const steady = apart.filter(({ clear }) => clear.length >= Math.max(3, 0.15 * alike.length));
  const taken = new Set(steady.flatMap(({ clear }) => clear));
  const hopping = trainsOf(burstsIn(alike.filter((pulse) => !taken.has(pulse))));
  return [...steady, ...hopping];
}

/** The pulses that no train has taken, in order of time. */
class Strays<Report extends PulseReport> {
  private readonly taken = new Set<Report>();

  constructor(private readonly pulses: readonly Report[]) {}

  isFree = (pulse: Report): boolean => !this.taken.has(pulse);

  take(pulses: readonly Report[]): void {
    for (const pulse of pulses) this.taken.add(pulse);
  }

  /** Those that start between two times. */
  between(from: number, to: number): Report[] {
    let [low, high] = [0, this.pulses.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.pulses[middle].start < from) low = middle + 1;
      else high = middle;
    }
    while (high < this.pulses.length && this.pulses[high].start <= to) high++;
    return this.pulses.slice(low, high).filter(this.isFree);
  }
}

function bandAround(pulses: readonly PulseReport[]): readonly [number, number] {
  return extremesOf(pulses.flatMap(({ band, pw }) => [band[0] - 1 / pw, band[1] + 1 / pw]));
}

/** Fills a burst's empty slots with strays that lie in them: pulses that overlapped something, or were misnamed. */
function completed<Report extends PulseReport>(
  burst: Burst<Report>,
  train: Train<Report>,
  strays: Strays<Report>,
): Burst<Report> {
  const pw = medianOf(burst.pulses.map((pulse) => pulse.pw));
  const [low, high] = bandAround(train.clear.slice(0, 200));
  const precision = precisionOf(burst.pulses);
  const filled = new Map(burst.slots.map((slot, index) => [slot, burst.pulses[index]]));
  const tryToFill = (slot: number, knownSlot: number, knownStart: number): Report | undefined => {
    const expected = knownStart + slotOffset(burst, slot) - slotOffset(burst, knownSlot);
    const slack = precision + burst.jitter * burst.pri[0] * Math.sqrt(Math.abs(slot - knownSlot));
    const pieces = strays.between(expected - slack - pw / 2, expected + slack + pw).filter((stray) => {
      const isSized = stray.pw < 1.6 * pw && (burst.jitter === 0 || stray.pw > 0.4 * pw);
      return isSized && stray.start + stray.pw > expected - slack && stray.band[0] < high && stray.band[1] > low;
    });
    strays.take(pieces);
    if (pieces.length > 0) filled.set(slot, pieces[0]);
    return pieces[0];
  };
  for (const [index, slot] of burst.slots.entries()) {
    const { start } = burst.pulses[index];
    for (let empty = slot + 1; empty < (burst.slots[index + 1] ?? 0); empty++) tryToFill(empty, slot, start);
  }
  for (const [end, step] of [
    [0, -1],
    [burst.slots.length - 1, 1],
  ]) {
    const [slot, { start }] = [burst.slots[end], burst.pulses[end]];
    for (let next = slot + step, empty = 0; empty < MOST_EMPTY_AT_ENDS; next += step) {
      empty = tryToFill(next, slot, start) ? 0 : empty + 1;
    }
  }
  const slots = [...filled.keys()].sort((a, b) => a - b);
  const timing = startingAt({ ...burst, slots, members: [...slots.keys()] }, slots[0]);
  return { ...timing, pulses: slots.flatMap((slot) => filled.get(slot) ?? []) };
}

function isClear({ text, explained, significance }: PulseReport): boolean {
  return text !== null && explained >= CLEAR_ALONE.explained && significance >= CLEAR_ALONE.significance;
}

/** A few pulses may be alike by chance. Beside real trains they count only if clear, and in a band of their own. */
function isConvincing(train: Train<PulseReport>, others: readonly Train<PulseReport>[]): boolean {
  const { clear, bursts } = train;
  const isRegular = bursts.every((burst) => burst.jitter === 0 && slotCountOf(burst) < 2 * burst.pulses.length);
  if (clear.length >= (isRegular ? 3 : 5) + (others.length > 0 ? 1 : 0)) return true;
  if (others.length === 0) return true;
  const [low, high] = bandAround(clear);
  const isApart = (other: Train<PulseReport>): boolean => {
    const [otherLow, otherHigh] = bandAround(other.clear.slice(0, 200));
    return otherLow > high || otherHigh < low || other.clear.length <= clear.length;
  };
  return clear.every(isClear) && others.slice(0, 4 * MOST_INTERLEAVED).every(isApart);
}

/** The trains, the largest first. A clear pulse that belongs to none is a train of one, with no intervals. */
export function findTrains<Report extends PulseReport>(unsorted: readonly Report[]): Train<Report>[] {
  const pulses = unsorted.toSorted((a, b) => a.start - b.start);
  const strays = new Strays(pulses);
  const bySize = (a: Train<Report>, b: Train<Report>): number => b.clear.length - a.clear.length;
  const candidates = bySentence(pulses).flatMap(trainsAmong).sort(bySize);
  // Only small sets may be taken apart to fill the slots of larger ones.
  const isFirm = ({ clear }: Train<Report>): boolean => clear.length >= 0.5 * candidates[0].clear.length;
  for (const { clear } of candidates.filter(isFirm)) strays.take(clear);

  const trains: Train<Report>[] = [];
  const admit = (train: Train<Report>): void => {
    strays.take(train.clear);
    trains.push({ ...train, bursts: train.bursts.map((burst) => completed(burst, train, strays)) });
  };
  for (const candidate of candidates) {
    const left = isFirm(candidate) ? candidate.clear : candidate.clear.filter(strays.isFree);
    const remade = left.length === candidate.clear.length ? [candidate] : left.length > 1 ? trainsAmong(left) : [];
    for (const train of remade) if (isConvincing(train, trains)) admit(train);
  }
  const repeating = [...trains];
  for (const pulse of pulses.filter((each) => each.text !== null && strays.isFree(each))) {
    const burst = { pri: [], sigma: 0, jitter: 0, members: [0], slots: [0], pulses: [pulse] };
    const lone = { bursts: [burst], clear: [pulse] };
    if (isConvincing(lone, repeating)) trains.push(lone);
  }
  return trains;
}
