/** One thread's work on one shard: keep it if it is whole, and otherwise make it. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../compiler/errors.js';
import type { Manifest, ShardFiles, ShardRecord } from '../io/dataset-manifest.js';
import { fileError } from '../io/file-errors.js';
import type { Backgrounds } from '../synth/interferers/background.js';
import { commitShard } from './folder.js';
import { hashFile } from './hashed-file.js';
import { fileNamesOf } from './plan.js';
import { writeShard } from './write-shard.js';

export interface ShardContext {
  readonly plan: Manifest;
  readonly folder: string;
  readonly backgrounds: Backgrounds;
  /** Where shards are made. Without it they are only checked. */
  readonly staging?: string;
}

export interface ShardTask {
  readonly files: ShardFiles;
  /** What an earlier run recorded. */
  readonly sha256?: ShardRecord['sha256'];
}

export interface ShardResult {
  readonly files: ShardFiles;
  /** Absent if the shard is missing or damaged, and was only checked. */
  readonly record?: ShardRecord;
  readonly wasMade: boolean;
}

export async function runShardTask(context: ShardContext, { files, sha256 }: ShardTask): Promise<ShardResult> {
  const { plan, folder, backgrounds, staging } = context;
  const isWhole = (name: string): boolean =>
    existsSync(join(folder, name)) && hashFile(join(folder, name)) === sha256?.[name];
  try {
    if (sha256 && fileNamesOf(files).every(isWhole)) return { files, record: { ...files, sha256 }, wasMade: false };
    if (!staging) return { files, wasMade: false };
    const record = await writeShard(plan, files, staging, backgrounds);
    commitShard(staging, folder, plan, record);
    return { files, record, wasMade: true };
  } catch (error) {
    if (error instanceof InputError && staging) throw new InputError(error.message.replace(staging, folder));
    throw fileError(error, staging ? 'write' : 'read', join(folder, files.samples));
  }
}
