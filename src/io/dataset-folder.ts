/** Reads the examples of a built dataset, in any order and from any of its storage formats. */
import { open, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../compiler/errors.js';
import type { Capture } from '../dsp/iq.js';
import type { SentPulse } from '../synth/emitter.js';
import { type Label, pulsesOf } from './dataset-label.js';
import { MANIFEST_NAME, type Manifest, readManifest, type ShardRecord } from './dataset-manifest.js';
import { fileError } from './file-errors.js';
import { type CaptureFile, openCaptureFile, readCapture } from './open.js';

/** What a stored example has in common with one that `drawExample` makes, and its whole label. */
export interface StoredExample extends Capture {
  readonly index: number;
  readonly className: string;
  readonly classIndex: number;
  readonly split: string | undefined;
  readonly pulses: readonly Pick<SentPulse, 'pulse' | 'startS' | 'snrDb'>[];
  readonly label: Label;
}

const NEWLINE = 10;
/** Shards that are kept open. SigMF's metadata is large, and HDF5 holds a file descriptor. */
const MOST_OPEN_SHARDS = 256;

export class DatasetFolder {
  readonly manifest: Manifest;
  private readonly lineStarts = new Map<ShardRecord, Promise<number[]>>();
  private readonly captures = new Map<ShardRecord, Promise<CaptureFile>>();

  constructor(readonly folder: string) {
    const manifest = readManifest(folder);
    if (!manifest) throw new InputError(`${folder} is not a dataset: it has no ${MANIFEST_NAME} from sig2text dataset`);
    if (!manifest.complete) throw new InputError(`${folder} is unfinished. Run its sig2text dataset command again`);
    this.manifest = manifest;
  }

  async label(index: number): Promise<Label> {
    const shard = this.shardOf(index);
    const path = this.pathOf(shard.labels);
    try {
      const pending = this.lineStarts.get(shard) ?? findLines(path, shard.count);
      this.lineStarts.set(shard, pending);
      const [start, end] = (await pending).slice(index - shard.first, index - shard.first + 2);
      const file = await open(path);
      const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start).finally(() => file.close());
      return JSON.parse(buffer.toString());
    } catch (error) {
      throw error instanceof SyntaxError ? damaged(path) : fileError(error, 'read', path);
    }
  }

  async example(index: number): Promise<StoredExample> {
    const label = await this.label(index);
    const shard = this.shardOf(index);
    const { fs, center, length } = this.manifest;
    const path = this.pathOf(shard.samples);
    if (!this.captures.has(shard) && this.captures.size >= MOST_OPEN_SHARDS) this.captures.clear();
    const options = { sampleRateHz: fs, centerHz: center, skipChecks: true };
    const rows = path.endsWith('.sigmf-data') ? options : { ...options, array: 'iq', sampleAxis: 1 };
    const pending = this.captures.get(shard) ?? openCaptureFile(path, rows);
    this.captures.set(shard, pending);
    const file = await pending;
    if (file.count !== shard.count) throw damaged(path);
    const capture = await readCapture(await file.recording(index - shard.first), length);
    if (capture.samples.length !== 2 * length) throw damaged(path);
    const pulses = pulsesOf(label).map(({ parts, pw, start, snr }) => ({
      pulse: { parts, pw },
      startS: start,
      snrDb: snr ?? undefined,
    }));
    return {
      ...capture,
      index,
      className: label.class,
      classIndex: label.class_index,
      split: label.split,
      pulses,
      label,
    };
  }

  private shardOf(index: number): ShardRecord {
    const { shards, shard_size, count } = this.manifest;
    if (!Number.isInteger(index) || index < 0 || index >= count) throw new RangeError(`there is no example ${index}`);
    return shards[Math.floor(index / shard_size)];
  }

  /** A manifest may have come from anyone, so it can name only files in its own folder. */
  private pathOf(name: string): string {
    return join(this.folder, basename(name));
  }
}

function damaged(path: string): InputError {
  return new InputError(`${path} is damaged. Run its sig2text dataset command again to mend it`);
}

/** Where each line starts, and where the last one ends. */
async function findLines(path: string, count: number): Promise<number[]> {
  const bytes = await readFile(path);
  const starts = [0];
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
  if (starts.length !== count + 1) throw damaged(path);
  return starts;
}
