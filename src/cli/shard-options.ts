/** The options of the commands that can be divided among machines, by hand or by Slurm. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../compiler/errors.js';
import type { Shard } from '../io/shard.js';
import { parseCount } from './options.js';

export interface ShardFlags {
  readonly shard?: Shard;
  readonly slurm?: number;
  readonly sbatch?: readonly string[];
  readonly wait?: boolean;
}

export interface ShardedWork {
  /** Does one share of the work, or all of it, and prints any results to standard output. */
  work(shard: Shard | undefined): Promise<void>;
  /** Given the files that hold what each task printed, in order. By default they are printed one after another. */
  merge?(partFiles: readonly string[]): Promise<void>;
  /** Runs before anything is submitted, so that bad input does not wait in the queue to be refused. */
  prepare?(): Promise<void>;
  /** Whether `work` skips what is already done. Otherwise a rerun submits only the tasks that did not finish. */
  readonly resumes?: boolean;
}

function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (!(count >= 1)) throw new InvalidArgumentError('It must be a share and a number of shares, such as 0/4.');
  if (index >= count) throw new InvalidArgumentError(`Shares count from 0, so the last is ${count - 1}/${count}.`);
  return { index, count };
}

/** `-p gpu --time=1:00:00` is three arguments. Nothing else in the text is special. */
function collectSbatch(text: string, earlier: readonly string[] = []): string[] {
  const options = text.trim().split(/\s+(?=-)/);
  if (!options[0].startsWith('-'))
    throw new InvalidArgumentError("It must be sbatch's options, such as --partition=cpu.");
  return [...earlier, ...options.flatMap((option) => /^(-[\w-]+)\s+(.*)$/s.exec(option)?.slice(1) ?? [option])];
}

export function addShardOptions(command: Command): Command {
  return command
    .option('--shard <I/N>', 'do only share I of N, from 0', parseShard)
    .addOption(
      new Option('--slurm <tasks>', 'submit the work to Slurm as an array of this many tasks, and a step to merge them')
        .argParser(parseCount)
        .conflicts('shard'),
    )
    .option('--sbatch <options>', 'pass options to sbatch, such as "--partition=cpu --time=30"', collectSbatch)
    .option('--wait', 'with --slurm, wait for the merged result and print it');
}

/** Does the work here, or submits it, or plays this process's part in a job that was submitted. */
export async function runSharded(flags: ShardFlags, work: ShardedWork): Promise<void> {
  if (flags.slurm !== undefined) return (await import('./slurm.js')).runOnSlurm(flags.slurm, flags, work);
  if (flags.sbatch || flags.wait) throw new UsageError('--sbatch and --wait need --slurm');
  return work.work(flags.shard);
}
