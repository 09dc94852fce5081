/** Progress with the rate and the time left: on standard error, or as messages to a parent that forked this process. */

/** Work that ends sooner than this shows nothing. */
const TERMINAL_DELAY_MS = 500;
const TERMINAL_REDRAW_MS = 125;
/** A log, such as a batch job's, gets a whole line this often instead of a line that is redrawn. */
const LOG_INTERVAL_MS = 10_000;
const CLEAR_LINE = '\r\u001b[K';

const compact = (value: number): string =>
  new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format(value);

/** Such as `42 s`, `3 min 5 s` or `2 h 10 min`. */
export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 10 ? seconds.toFixed(1) : whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export interface ProgressOptions {
  /** What is counted, in the plural: `examples`, `samples`, `steps`. */
  readonly unit: string;
  /** Undefined for a stream, which has no time left. */
  readonly total?: number;
  /** Work that an earlier run did. It does not count towards the rate. */
  readonly alreadyDone?: number;
  readonly stream?: Pick<NodeJS.WriteStream, 'write'> & { readonly isTTY?: boolean; readonly columns?: number };
  readonly nowMs?: () => number;
}

export class Progress {
  private readonly stream: NonNullable<ProgressOptions['stream']>;
  private readonly nowMs: () => number;
  private readonly redraws: boolean;
  private readonly hasParent: boolean;
  private readonly startMs: number;
  private nextShowMs: number;
  private doneThisRun = 0;
  private onScreen = false;

  constructor(private readonly options: ProgressOptions) {
    this.stream = options.stream ?? process.stderr;
    this.nowMs = options.nowMs ?? (() => performance.now());
    this.hasParent = options.stream === undefined && process.connected === true;
    this.redraws = this.hasParent || (this.stream.isTTY === true && process.env.TERM !== 'dumb');
    this.startMs = this.nowMs();
    this.nextShowMs = this.startMs + (this.redraws ? TERMINAL_DELAY_MS : LOG_INTERVAL_MS);
  }

  get elapsedS(): number {
    return (this.nowMs() - this.startMs) / 1000;
  }

  /** Counts more work as done. `note`, such as a loss, goes at the end of the line. */
  advance(count = 1, note?: string): void {
    this.doneThisRun += count;
    const nowMs = this.nowMs();
    if (nowMs < this.nextShowMs) return;
    this.nextShowMs = nowMs + (this.redraws ? TERMINAL_REDRAW_MS : LOG_INTERVAL_MS);
    const line = note ? `${this.describe()}, ${note}` : this.describe();
    if (this.hasParent) {
      const { total, alreadyDone = 0 } = this.options;
      const share = total ? (alreadyDone + this.doneThisRun) / total : undefined;
      if (process.connected) process.send?.({ progress: { line, share } });
      return;
    }
    // A line that wraps could not be redrawn.
    this.stream.write(this.redraws ? CLEAR_LINE + line.slice(0, (this.stream.columns || 80) - 1) : `${line}\n`);
    this.onScreen = this.redraws;
  }

  /** Takes the line off the terminal. Call it before printing anything else, and when the work ends. */
  clear(): void {
    if (this.onScreen) this.stream.write(CLEAR_LINE);
    this.onScreen = false;
  }

  private describe(): string {
    const { unit, total, alreadyDone = 0 } = this.options;
    const done = alreadyDone + this.doneThisRun;
    const perSecond = this.doneThisRun / this.elapsedS;
    const rate = `${compact(perSecond)}/s`;
    if (!total) return `${compact(done)} ${unit}, ${rate}`;
    const share = `${Math.floor((100 * done) / total)}% of ${compact(total)} ${unit}`;
    if (perSecond === 0) return share;
    return `${share}, ${rate}, ${formatDuration(Math.max(0, total - done) / perSecond)} left`;
  }
}
