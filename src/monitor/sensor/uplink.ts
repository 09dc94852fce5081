/** Carries reports from the spool to the manager, in order, for as long as it takes. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type ManagerClient, ManagerError } from '../client.js';
import type { Receipt, Report } from '../protocol.js';
import type { Spool } from './spool.js';

const FIRST_RETRY_MS = 100;
/** Short, since no channel near this sensor can be granted until it is heard from. */
const LONGEST_RETRY_MS = 2000;

export interface UplinkOptions {
  readonly log?: (line: string) => void;
  readonly onReceipt?: (receipt: Receipt, reports: readonly Report[]) => void;
}

export class Uplink {
  private sending: Promise<void> | undefined;
  private failure: unknown;
  private readonly stopping = new AbortController();

  constructor(
    private readonly client: ManagerClient,
    private readonly spool: Spool,
    private readonly options: UplinkOptions = {},
  ) {}

  /** The report is on the disk when this returns. It throws if the manager has turned this sensor away for good. */
  send(report: Report): void {
    this.spool.add(report);
    this.flush();
  }

  /** Starts on whatever the spool holds. */
  flush(): void {
    if (this.failure) throw this.failure;
    if (this.sending || this.stopping.signal.aborted) return;
    // Started on a later tick, so that `sending` is set before the work can clear it.
    this.sending = Promise.resolve()
      .then(() => this.sendAll())
      .catch((error) => {
        if (!this.stopping.signal.aborted) this.failure = error;
      });
  }

  /** Keeps sending for up to `waitS`, or until the signal, then stops. Returns how many reports are left in the spool. */
  async finish(waitS: number, signal?: AbortSignal): Promise<number> {
    this.flush();
    const timer = setTimeout(() => this.stopping.abort(), 1000 * waitS);
    signal?.addEventListener('abort', () => this.stopping.abort(), { once: true });
    await this.sending;
    clearTimeout(timer);
    if (this.failure) throw this.failure;
    return this.spool.count();
  }

  /** Gives up at once. A request that was under way is repeated by the next run. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sending;
  }

  private async sendAll(): Promise<void> {
    const { log, onReceipt } = this.options;
    let retryMs = 0;
    while (!this.stopping.signal.aborted) {
      const { reports, acknowledge } = this.spool.oldest();
      if (reports.length === 0) break;
      try {
        const receipt = await this.client.sendReports(reports, this.stopping.signal);
        if (receipt.stored + receipt.repeated !== reports.length) throw new ManagerError('the answer is not a receipt');
        acknowledge();
        if (retryMs > 0) log?.('the manager is back');
        retryMs = 0;
        onReceipt?.(receipt, reports);
      } catch (error) {
        if (!(error instanceof ManagerError && error.isPassing)) throw error;
        if (retryMs === 0) log?.(`${error.message}; keeping reports in ${this.spool.path}`);
        retryMs = Math.min(LONGEST_RETRY_MS, 2 * retryMs || FIRST_RETRY_MS);
        // At random, so that the sensors do not all come back at once.
        await sleep(retryMs * (0.5 + Math.random() / 2), undefined, { signal: this.stopping.signal });
      }
    }
    this.sending = undefined;
  }
}
