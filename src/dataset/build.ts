/** Builds a dataset in a folder, or goes on with one that was begun there. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../compiler/errors.js';
import type { Dataset } from '../compiler/program.js';
import { removeOnExit } from '../io/atomic.js';
import { loadBackgrounds } from '../io/backgrounds.js';
import type { Manifest, ShardRecord } from '../io/dataset-manifest.js';
import { checkRoom } from '../io/disk-space.js';
import { fileError } from '../io/file-errors.js';
import { type Shard, shareRange } from '../io/shard.js';
import { checkFolder, finishedShards, gatherManifest, tidyFolder, WORK_FOLDER, writeManifest } from './folder.js';
import {
  bytesPerExample,
  checkShardCount,
  type LayoutOptions,
  planDataset,
  shardCountOf,
  shardFilesOf,
} from './plan.js';
import { runShardTask, type ShardContext, type ShardResult, type ShardTask } from './shard-task.js';

export interface BuildOptions extends LayoutOptions {
  /** Threads. By default, one for each core. */
  readonly jobs?: number;
  /** Make only this machine's share of the shards. */
  readonly shard?: Shard;
  /** Called once the work is known, and then after each shard with its number of examples. */
  readonly onStart?: (examples: number) => void;
  readonly onProgress?: (examples: number) => void;
}

export interface BuildResult {
  readonly manifest: Manifest;
  /** Examples that this run made, and those that it found whole. */
  readonly made: number;
  readonly kept: number;
}

/** Starting a thread and warming it up costs about as much as making this many samples. */
const SAMPLES_WORTH_A_THREAD = 2 ** 23;
const MOST_SHARDS_NAMED = 5;

const examplesIn = (tasks: readonly { files: { count: number } }[]): number =>
  tasks.reduce((sum, { files }) => sum + files.count, 0);

async function openJob(dataset: Dataset, folder: string, options: BuildOptions): Promise<[ShardContext, ShardTask[]]> {
  const backgrounds = await loadBackgrounds([dataset]);
  const plan = planDataset(dataset, backgrounds, options);
  const finished = finishedShards(folder, plan);
  const [first, end] = shareRange(shardCountOf(plan), options.shard);
  const wanted = Math.min(plan.count, end * plan.shard_size) - first * plan.shard_size;
  checkRoom(folder, (wanted - finished.size * plan.shard_size) * bytesPerExample(plan));
  checkShardCount(plan);
  const tasks = Array.from({ length: end - first }, (_, offset) => {
    const files = shardFilesOf(plan, first + offset);
    return { files, sha256: finished.get(files.name)?.sha256 };
  });
  return [{ plan, folder, backgrounds }, tasks];
}

async function* resultsOf(
  context: ShardContext,
  tasks: readonly ShardTask[],
  wantedJobs?: number,
): AsyncGenerator<ShardResult> {
  const useful = Math.min(tasks.length, Math.ceil((examplesIn(tasks) * context.plan.length) / SAMPLES_WORTH_A_THREAD));
  if (useful > 1 && wantedJobs !== 1) {
    const { defaultJobs, mapInWorkers } = await import('../io/workers.js');
    const jobs = Math.min(useful, wantedJobs ?? defaultJobs());
    if (jobs > 1) return yield* mapInWorkers<ShardTask, ShardResult>('shard', tasks, { jobs, workerData: context });
  }
  for (const task of tasks) {
    yield await runShardTask(context, task);
    // Lets Ctrl-C be heard.
    await setImmediate();
  }
}

async function runTasks(
  context: ShardContext,
  tasks: readonly ShardTask[],
  options: BuildOptions,
): Promise<ShardResult[]> {
  const results: ShardResult[] = [];
  options.onStart?.(examplesIn(tasks));
  for await (const result of resultsOf(context, tasks, options.jobs)) {
    results.push(result);
    options.onProgress?.(result.files.count);
  }
  return results;
}

const recordsOf = (results: readonly ShardResult[]): ShardRecord[] => results.flatMap(({ record }) => record ?? []);

async function claim({ folder, plan }: ShardContext): Promise<void> {
  if (!checkFolder(folder, plan)) await writeManifest(folder, plan, []);
}

/** Checks that a dataset can be built in a folder, and marks the folder as its own. */
export async function claimFolder(dataset: Dataset, folder: string, options: BuildOptions = {}): Promise<void> {
  const [context] = await openJob(dataset, folder, options);
  await claim(context);
}

function makeStaging(folder: string): string {
  try {
    mkdirSync(join(folder, WORK_FOLDER), { recursive: true });
    return mkdtempSync(join(folder, WORK_FOLDER, 'run-'));
  } catch (error) {
    throw fileError(error, 'write', folder);
  }
}

export async function buildDataset(dataset: Dataset, folder: string, options: BuildOptions = {}): Promise<BuildResult> {
  const [context, tasks] = await openJob(dataset, folder, options);
  await claim(context);
  const staging = makeStaging(folder);
  const keepOnExit = removeOnExit(staging);
  const results = await runTasks({ ...context, staging }, tasks, options).finally(() => {
    rmSync(staging, { recursive: true, force: true });
    keepOnExit();
  });
  const { plan } = context;
  const manifest = await (options.shard
    ? gatherManifest(folder, plan)
    : writeManifest(folder, plan, recordsOf(results)));
  if (!options.shard) tidyFolder(folder);
  const made = examplesIn(results.filter(({ wasMade }) => wasMade));
  return { manifest, made, kept: examplesIn(results) - made };
}

/** Checks every shard against its hashes and, if all are whole, finishes the manifest. It makes nothing. */
export async function mergeDataset(dataset: Dataset, folder: string, options: BuildOptions = {}): Promise<Manifest> {
  const [context, tasks] = await openJob(dataset, folder, { ...options, shard: undefined });
  if (!checkFolder(folder, context.plan)) throw new InputError(`${folder} holds no dataset to merge`);
  const results = await runTasks(context, tasks, options);
  const manifest = await writeManifest(folder, context.plan, recordsOf(results));
  if (manifest.complete) {
    tidyFolder(folder);
    return manifest;
  }
  const bad = results.filter(({ record }) => !record).map(({ files }) => files.name);
  const named = bad.slice(0, MOST_SHARDS_NAMED).join(', ') + (bad.length > MOST_SHARDS_NAMED ? ', …' : '');
  throw new InputError(
    `${bad.length} of ${tasks.length} shards in ${folder} are missing or damaged (${named}). Build it again to make only those`,
  );
}
