/** The thread that compiles and draws for the editor. It takes one job at a time, and can be ended in the middle of one. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Jobs, Reply } from '../../src/io/preview.worker.js';

type Result<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

/** Far more than any picture needs, and little enough that a runaway cannot take the editor with it. */
const HEAP_LIMIT_MB = 1024;

export class SpecThread {
  private worker: Worker | undefined;

  constructor(private readonly workerPath: string) {}

  /** Rejects with the reason, if the spec has an error or `signal` aborts the job. */
  async run<Job extends keyof Jobs>(
    job: Job,
    request: Parameters<Jobs[Job]>[0],
    signal?: AbortSignal,
  ): Promise<Result<Job>> {
    this.worker ??= this.start();
    this.worker.postMessage({ job, request });
    const [reply]: Reply<Result<Job>>[] = await once(this.worker, 'message', { signal }).catch((error) => {
      this.dispose();
      throw signal?.aborted ? signal.reason : error;
    });
    if ('problem' in reply) throw new Error(reply.problem);
    return reply.result;
  }

  /** The next job starts a new thread. */
  dispose(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private start(): Worker {
    const worker = new Worker(this.workerPath, {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
    });
    return worker.on('error', () => worker === this.worker && this.dispose());
  }
}
