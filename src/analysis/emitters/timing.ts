/** The constant, staggered or jittered interval that explains a list of times most briefly, missed pulses included. */
import { extremesOf, medianOf, quantileOf, sumOf } from '../../dsp/statistics.js';

export interface Timing {
  /** One stagger cycle, in seconds, starting with the gap after the first member. */
  readonly pri: readonly number[];
  /** One standard deviation of each of those. */
  readonly sigma: number;
  /** The share by which a gap may differ from its value. */
  readonly jitter: number;
  /** Which of the times belong, in order, and how many pulses were sent before each. */
  readonly members: readonly number[];
  readonly slots: readonly number[];
}

/** The period is chosen on this many times, and then followed through the rest. */
const SAMPLE_SIZE = 160;
/** A cycle's length is sought among the gaps to so many following pulses. */
const MOST_STEPS = 32;
const MOST_CANDIDATES = 16;
/** A place in the cycle may be empty this many times running, and must be filled in this share of the cycles. */
const MOST_EMPTY_CYCLES = 10;
const LEAST_FILLED = 0.2;
/** A time is never trusted to better than this share of the interval, nor doubted by more than that one. */
const TOLERANCE_SHARE = { least: 2e-4, most: 0.05 } as const;
/** With more jitter than this, a long gap cannot be told from a missed pulse. */
const MOST_JITTER = 0.42;
const MOST_MISSED_SHARE = 0.7;
/** With many pulses missed, the median gap is two intervals, so lower quantiles are tried too. */
const FIRST_GUESSES = [0.5, 0.25, 0.1];

const gapsOf = (times: readonly number[]): number[] => times.slice(1).map((time, index) => time - times[index]);

export const slotCountOf = ({ slots }: Timing): number => slots[slots.length - 1] + 1;

/** The time from the first slot to the given one, jitter aside. The slot may be negative. */
export function slotOffset({ pri }: Pick<Timing, 'pri'>, slot: number): number {
  const cycles = Math.floor(slot / pri.length);
  return cycles * sumOf(pri) + sumOf(pri, 0, slot - cycles * pri.length);
}

/** The gaps that recur most, each the mean of its cluster. */
function candidatePeriods(times: readonly number[], tolerance: number): number[] {
  const gaps = times.flatMap((time, index) =>
    times.slice(index + 1, index + 1 + MOST_STEPS).map((later) => later - time),
  );
  const clusters: number[][] = [];
  for (const gap of gaps.sort((a, b) => a - b)) {
    const cluster = clusters.at(-1);
    if (cluster && gap - cluster[cluster.length >> 1] <= 1.5 * tolerance) cluster.push(gap);
    else clusters.push([gap]);
  }
  const [, most] = extremesOf(clusters.map((cluster) => cluster.length));
  return clusters
    .filter((cluster) => cluster.length >= most / 2 && cluster[0] > tolerance)
    .slice(0, MOST_CANDIDATES)
    .map((cluster) => sumOf(cluster) / cluster.length);
}

/** Chains of times a whole number of periods apart. Each is one place in a stagger cycle, or a stray. */
function lanesOf(times: readonly number[], period: number, tolerance: number): number[][] {
  const lanes: number[][] = [];
  let open: number[][] = [];
  for (const [index, time] of times.entries()) {
    const gapTo = (lane: number[]): number => time - times[lane[lane.length - 1]];
    open = open.filter((lane) => gapTo(lane) < (MOST_EMPTY_CYCLES + 0.5) * period);
    const fitting = open.filter((lane) => {
      const cycles = Math.round(gapTo(lane) / period);
      return cycles >= 1 && Math.abs(gapTo(lane) - cycles * period) <= tolerance * (1 + cycles / 4);
    });
    if (fitting.length > 0) fitting.reduce((a, b) => (b.length > a.length ? b : a)).push(index);
    else {
      lanes.push([index]);
      open.push(lanes[lanes.length - 1]);
    }
  }
  return lanes;
}

/** The cycle cut down to its shortest repeating part. */
function shortestCycle(pri: readonly number[], tolerance: number): readonly number[] {
  for (let length = 1; length < pri.length; length++) {
    if (pri.length % length !== 0) continue;
    const repeats = pri.length / length;
    const means = pri
      .slice(0, length)
      .map((_, place) => sumOf(pri.filter((__, at) => at % length === place)) / repeats);
    if (pri.every((gap, at) => Math.abs(gap - means[at % length]) <= tolerance)) return means;
  }
  return pri;
}

/** Least squares for one period and each lane's own offset. */
function periodicTiming(times: readonly number[], period: number, tolerance: number): Timing | undefined {
  const all = lanesOf(times, period, tolerance);
  const longest = all.reduce((a, b) => (b.length > a.length ? b : a));
  const [from, to] = [times[longest[0]] - period, times[longest[longest.length - 1]] + period];
  const isInStep = (lane: number[]): boolean =>
    lane.filter((index) => times[index] > from && times[index] < to).length >=
    Math.max(2, LEAST_FILLED * longest.length);
  const lanes = all.filter(isInStep);
  if (lanes.length === 0) return undefined;

  const tracks = lanes.map((lane) => {
    let cycle = 0;
    const cycles = lane.map((index, at) => {
      cycle += at === 0 ? 0 : Math.round((times[index] - times[lane[at - 1]]) / period);
      return cycle;
    });
    const meanTime = sumOf(lane.map((index) => times[index])) / lane.length;
    return { lane, cycles, meanTime, meanCycle: sumOf(cycles) / lane.length };
  });
  const points = tracks.flatMap(({ lane, cycles, meanTime, meanCycle }) =>
    lane.map((index, at) => [cycles[at] - meanCycle, times[index] - meanTime]),
  );
  const lever = sumOf(points.map(([cycle]) => cycle * cycle));
  const fitted = sumOf(points.map(([cycle, time]) => cycle * time)) / lever;
  const squares = sumOf(points.map(([cycle, time]) => (time - cycle * fitted) ** 2));
  const scatter = Math.sqrt(squares / Math.max(1, points.length - lanes.length - 1));

  const starts = tracks.map(({ meanTime, meanCycle }) => meanTime - meanCycle * fitted);
  const placed = tracks
    .map((track, at) => {
      const cycle = Math.floor((starts[at] - starts[0]) / fitted);
      return { ...track, cycle, phase: starts[at] - starts[0] - cycle * fitted };
    })
    .sort((a, b) => a.phase - b.phase);
  const entries = placed
    .flatMap(({ lane, cycles, cycle }, place) =>
      lane.map((index, at) => [index, (cycle + cycles[at]) * lanes.length + place]),
    )
    .sort((a, b) => a[0] - b[0]);
  const pri = shortestCycle(gapsOf([...placed.map(({ phase }) => phase), fitted]), tolerance);
  return {
    pri,
    sigma: pri.length === 1 ? scatter / Math.sqrt(lever) : scatter * Math.sqrt((2 * pri.length) / points.length),
    jitter: 0,
    members: entries.map(([index]) => index),
    slots: entries.map(([, slot]) => slot),
  };
}

/** `share` is the quantile of the gaps from which the interval is sought. */
function jitteredTiming(times: readonly number[], share: number, tolerance: number): Timing | undefined {
  const gaps = gapsOf(times);
  let pri = quantileOf(gaps, share);
  let steps: number[] = [];
  for (let round = 0; round < 4; round++) {
    steps = gaps.map((gap) => Math.max(1, Math.round(gap / pri)));
    pri = sumOf(gaps) / sumOf(steps);
  }
  const single = gaps.filter((_, index) => steps[index] === 1);
  if (single.length < 3) return undefined;
  const [least, most] = extremesOf(single);
  // The extremes of n uniform draws span (n − 1) / (n + 1) of their range.
  const jitter = (((most - least) / 2 / pri) * (single.length + 1)) / (single.length - 1);
  // A wrong interval can round every gap to some count, but the single gaps then lie to one side of it.
  const isCentred = Math.abs((least + most) / 2 / pri - 1) < jitter + TOLERANCE_SHARE.most / 5;
  if (jitter > MOST_JITTER || !isCentred) return undefined;
  let slot = 0;
  const slots = [0, ...steps].map((step) => {
    slot += step;
    return slot;
  });
  const sigma = (jitter * pri) / Math.sqrt(3 * slot);
  // Scatter that the times' own doubt accounts for is not the radar's.
  return { pri: [pri], sigma, jitter: jitter * pri > tolerance / 2 ? jitter : 0, members: [...times.keys()], slots };
}

/** The nats that it takes to state all the times, to within `tolerance`, given the timing. */
function costOf(timing: Timing, times: readonly number[], tolerance: number): number {
  const { pri, jitter, members } = timing;
  const seen = members.length;
  const missed = slotCountOf(timing) - seen;
  if (missed > MOST_MISSED_SHARE * slotCountOf(timing)) return Infinity;
  const freeTime = 1 + Math.log(1 + medianOf(gapsOf(times)) / tolerance);
  const missRate = (missed + 0.5) / (seen + missed + 1);
  const misses = -missed * Math.log(missRate) - seen * Math.log(1 - missRate);
  const wander = jitter > 0 ? (seen - 2) * Math.log(1 + (jitter * pri[0]) / tolerance) + freeTime / 2 : 0;
  return (pri.length + times.length - seen) * freeTime + misses + wander;
}

/** `times` are in order, and each is good to `precision` seconds. Times that do not fit are left out. */
export function fitTiming(times: readonly number[], precision: number): Timing | undefined {
  if (times.length < 2) return undefined;
  const sample = times.slice(0, SAMPLE_SIZE);
  const usualGap = medianOf(gapsOf(sample));
  if (!(usualGap > 0)) return undefined;
  const tolerance = Math.min(Math.max(precision, TOLERANCE_SHARE.least * usualGap), TOLERANCE_SHARE.most * usualGap);
  const models = candidatePeriods(sample, tolerance).map(
    (period) => (list: readonly number[]) => periodicTiming(list, period, tolerance),
  );
  const jittered = FIRST_GUESSES.map((share) => (list: readonly number[]) => jitteredTiming(list, share, tolerance));
  const [best] = [...models, ...jittered]
    .map((model) => {
      const timing = model(sample);
      return { model, timing, cost: timing ? costOf(timing, sample, tolerance) : Infinity };
    })
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost);
  // A jittered train's times can be spoilt by one stray further on; its first stretch is then a train by itself.
  return best && (best.model(times) ?? best.timing);
}

/** The timing with one more slot taken as the first, which may lie before the present first. */
export function startingAt(timing: Timing, slot: number): Timing {
  const { pri, slots } = timing;
  const place = ((slot % pri.length) + pri.length) % pri.length;
  return { ...timing, pri: [...pri.slice(place), ...pri.slice(0, place)], slots: slots.map((each) => each - slot) };
}
