/** Streams a recording, in flat memory, into the stretches that deserve a closer look. */
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { BLOCK, CHUNK, FRAME, type Survey, Surveyor } from './survey.js';
import { Trigger } from './trigger.js';

export interface Region {
  readonly samples: Iq;
  /** Where the samples start in the recording. The other positions count from there. */
  readonly first: number;
  /** Regions overlap. Each reports the pulses that start in its own part. */
  readonly own: readonly [first: number, end: number];
  /** If the region before was cut while something went on: where that one's samples ended. */
  readonly resumesAt?: number;
  /** Whether something still went on where this one was cut. */
  readonly isCut: boolean;
  readonly atStart: boolean;
  readonly atEnd: boolean;
}

/** The longest pulse that is sure to be seen whole. */
export const LONGEST_PULSE = 2 ** 20;
/** A recording up to this long is one region. A longer one has its floor measured over this much before it is marked. */
export const LOOK_AHEAD = LONGEST_PULSE + CHUNK;
const LONGEST_REGION = 2 * LONGEST_PULSE + CHUNK;
/** A region has this much quiet each side, or a share of its longest activity, in which to measure the noise. */
const MARGIN = { least: BLOCK, share: 0.25, most: CHUNK / 2 } as const;
/** Quiet this long ends a region. Once the region is long, a shorter pause will do. */
const PAUSE = { usual: 2 * BLOCK, short: 4 * FRAME, shortAfter: CHUNK / 2, share: 0.05 } as const;

/** The latest samples of a stream. */
class History {
  private readonly blocks: Iq[] = [];
  private first = 0;
  end = 0;

  add(block: Iq): void {
    this.blocks.push(block);
    this.end += sampleCount(block);
  }

  forgetBefore(sample: number): void {
    while (this.blocks.length > 0 && this.first + sampleCount(this.blocks[0]) <= sample) {
      this.first += sampleCount(this.blocks[0]);
      this.blocks.shift();
    }
  }

  copy(first: number, end: number): Iq {
    const samples = new Float32Array(2 * (end - first));
    let at = this.first;
    for (const block of this.blocks) {
      const [from, to] = [Math.max(first, at), Math.min(end, at + sampleCount(block))];
      if (from < to) samples.set(sliceIq(block, from - at, to - at), 2 * (from - first));
      at += sampleCount(block);
    }
    return samples;
  }
}

/** A region in samples of the recording, which may not all have arrived yet. */
interface Plan {
  readonly first: number;
  readonly end: number;
  readonly own: readonly [number, number];
  readonly resumesAt?: number;
  readonly isCut: boolean;
}

/** Gathers marked frames into regions. */
class Planner {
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
    this.plan(activity.end, ownEnd, true);
    this.activity = { ...activity, first: ownEnd, resumesAt: activity.end };
  }

  close(): void {
    if (this.activity) this.plan(this.activity.end + this.margin, this.activity.end + PAUSE.short / 2, false);
    this.activity = undefined;
  }

  private get margin(): number {
    return Math.round(Math.max(MARGIN.least, Math.min(MARGIN.most, MARGIN.share * (this.activity?.longestRun ?? 0))));
  }

  private hasPaused({ first, end, runFirst }: NonNullable<Planner['activity']>): boolean {
    const pause = end - first > PAUSE.shortAfter ? PAUSE.short : PAUSE.usual;
    return this.seenUpTo - end >= Math.max(pause, PAUSE.share * (end - runFirst));
  }

  private plan(end: number, ownEnd: number, isCut: boolean): void {
    const { first = 0, resumesAt } = this.activity ?? {};
    this.plans.push({ first: Math.max(0, first - this.margin), end, own: [this.ownedUpTo, ownEnd], resumesAt, isCut });
    this.ownedUpTo = ownEnd;
  }
}

export function wholeRegion(samples: Iq): Region {
  return { samples, first: 0, own: [-Infinity, Infinity], isCut: false, atStart: true, atEnd: true };
}

function regionOf(plan: Plan, history: History, hasEnded: boolean): Region {
  const { first, own, resumesAt, isCut } = plan;
  const end = Math.min(plan.end, history.end);
  return {
    samples: history.copy(first, end),
    first,
    own: [own[0] - first, own[1] - first],
    resumesAt: resumesAt === undefined ? undefined : resumesAt - first,
    isCut,
    atStart: first === 0,
    atEnd: hasEnded && end === history.end,
  };
}

/** The regions in order. `onProgress` is told how many more samples have been read. */
export async function* findRegions(
  blocks: Iterable<Iq> | AsyncIterable<Iq>,
  onProgress?: (samples: number) => void,
): AsyncGenerator<Region> {
  const history = new History();
  const unsurveyed: Iq[] = [];
  let scanner: Scanner | undefined;
  for await (const block of blocks) {
    history.add(block);
    unsurveyed.push(block);
    onProgress?.(sampleCount(block));
    if (history.end <= LOOK_AHEAD) continue;
    scanner ??= new Scanner();
    scanner.add(unsurveyed.splice(0));
    const { plans } = scanner.planner;
    while (plans.length > 0 && plans[0].end < history.end) yield regionOf(plans.splice(0, 1)[0], history, false);
    history.forgetBefore(scanner.planner.earliestNeeded);
  }
  if (!scanner) {
    if (history.end > 0) yield wholeRegion(history.copy(0, history.end));
    return;
  }
  scanner.finish();
  for (const plan of scanner.planner.plans) yield regionOf(plan, history, true);
}

const BLOCK_FRAMES = BLOCK / FRAME;

/** Takes blocks of samples through the survey and the trigger to the planner. */
class Scanner {
  readonly planner = new Planner();
  private readonly surveyor = new Surveyor();
  private readonly trigger = new Trigger();
  /** The first marks begin with a block from before the recording. */
  private skipped = BLOCK_FRAMES;

  add(blocks: readonly Iq[]): void {
    const surveys = blocks.flatMap((block) => this.surveyor.add(block));
    for (const survey of surveys) this.trigger.learn(survey);
    for (const survey of surveys) {
      // A chunk's last block is marked again with the next chunk, and taken then.
      this.take(survey, survey.frames);
      this.surveyor.recycle(survey);
    }
  }

  finish(): void {
    const { unfinished } = this.surveyor;
    this.take(unfinished, BLOCK_FRAMES + unfinished.frames);
    // The last few samples fill no frame, so they get a closer look unasked.
    this.planner.add(true);
    this.planner.close();
  }

  private take(survey: Survey, frames: number): void {
    const marks = this.trigger.mark(survey);
    for (let frame = this.skipped; frame < frames; frame++) this.planner.add(marks[frame] === 1);
    this.skipped = 0;
  }
}
