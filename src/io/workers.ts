/** Spreading work over the processor's cores. */
import { availableParallelism } from 'node:os';
import { InputError } from '../compiler/errors.js';
import { packagePath } from './package-files.js';

/** Every core, or in a Slurm task those that it was given. */
export function defaultJobs(): number {
  return Number(process.env.SLURM_CPUS_PER_TASK) || availableParallelism();
}

/** Maps tasks to results in order, with at most `limit` under way, so that memory stays flat for any number of tasks. */
export async function* mapInOrder<Task, Result>(
  tasks: Iterable<Task> | AsyncIterable<Task>,
  limit: number,
  run: (task: Task) => Promise<Result>,
): AsyncGenerator<Result> {
  const underWay: Promise<Result>[] = [];
  for await (const task of tasks) {
    const result = run(task);
    // A failure is thrown when its turn comes, not as an unhandled rejection before then.
    result.catch(() => {});
    underWay.push(result);
    if (underWay.length >= limit) yield* underWay.splice(0, 1);
  }
  yield* underWay;
}

/** Runs the default export of `NAME.worker.ts` on each task, in `jobs` threads, and yields the results in order. */
export async function* mapInWorkers<Task, Result>(
  name: string,
  tasks: Iterable<Task> | AsyncIterable<Task>,
  { jobs, workerData }: { jobs: number; workerData?: unknown },
): AsyncGenerator<Result> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina<Task, Result>({
    filename: packagePath('dist', 'workers', `${name}.js`),
    minThreads: jobs,
    maxThreads: jobs,
    workerData,
  });
  try {
    yield* mapInOrder(tasks, 2 * jobs + 1, (task) => pool.run(task));
  } catch (error) {
    // An error loses its class on the way out of a thread, but its stack still starts with its name.
    throw error instanceof Error && error.stack?.startsWith('InputError') ? new InputError(error.message) : error;
  } finally {
    await pool.destroy();
  }
}
