/** Gathers the marked frames of a long recording into regions, with margins, and of bounded length. */
import { BLOCK, CHUNK, FRAME } from './survey.js';

/** The longest pulse that is sure to be seen whole. */
export const LONGEST_PULSE = 2 ** 20;
const LONGEST_REGION = 2 * LONGEST_PULSE + CHUNK;
/** A region has this much quiet each side, or a share of its longest activity, in which to measure the noise. */
const MARGIN = { least: BLOCK, share: 0.25, most: CHUNK / 2 } as const;
/** Quiet this long ends a region. Once the region is long, a shorter pause will do. */
const PAUSE = { usual: 2 * BLOCK, short: 4 * FRAME, shortAfter: CHUNK / 2, share: 0.05 } as const;

/** A region in samples of the recording, which may not all have arrived yet. */
export interface Plan {
  readonly first: number;
  readonly end: number;
  readonly own: readonly [number, number];
  readonly resumesAt?: number;
}

export class Planner {
  readonly plans: Plan[] = [];
  private activity:
    | { first: number; end: number; runFirst: number; longestRun: number; resumesAt?: number }
    | undefined;
  private ownedUpTo = 0;
  private seenUpTo = 0;

  /** No later plan needs a sample before this. */
  get earliestNeeded(): number {
    return Math.min(this.plans[0]?.first ?? Infinity, (this.activity?.first ?? this.seenUpTo) - MARGIN.most);
  }

  /** Takes the next frame. */
  add(isMarked: boolean): void {
    const first = this.seenUpTo;
    this.seenUpTo += FRAME;
    if (!isMarked) {
      if (this.activity && this.hasPaused(this.activity)) this.close();
      return;
    }
    this.activity ??= { first, end: first, runFirst: first, longestRun: 0 };
    const { activity } = this;
    if (first - activity.end >= PAUSE.short) activity.runFirst = first;
    activity.end = this.seenUpTo;
    activity.longestRun = Math.max(activity.longestRun, activity.end - activity.runFirst);
    if (activity.end - activity.first < LONGEST_REGION) return;
    const ownEnd = activity.end - LONGEST_PULSE - BLOCK;
    this.plan(activity.end, ownEnd);
    this.activity = { ...activity, first: ownEnd, resumesAt: activity.end };
  }

  close(): void {
    if (this.activity) this.plan(this.activity.end + this.margin, this.activity.end + PAUSE.short / 2);
    this.activity = undefined;
  }

  private get margin(): number {
    return Math.round(Math.max(MARGIN.least, Math.min(MARGIN.most, MARGIN.share * (this.activity?.longestRun ?? 0))));
  }

  private hasPaused({ first, end, runFirst }: NonNullable<Planner['activity']>): boolean {
    const pause = end - first > PAUSE.shortAfter ? PAUSE.short : PAUSE.usual;
    return this.seenUpTo - end >= Math.max(pause, PAUSE.share * (end - runFirst));
  }

  private plan(end: number, ownEnd: number): void {
    const { first = 0, resumesAt } = this.activity ?? {};
    this.plans.push({ first: Math.max(0, first - this.margin), end, own: [this.ownedUpTo, ownEnd], resumesAt });
    this.ownedUpTo = ownEnd;
  }
}
