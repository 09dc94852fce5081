/**
 * Each reader and writer beside NumPy, SciPy or h5py, from a file in the page cache to complex64 and back. Ours stream,
 * check for NaN and flush to the disk; the baselines hold the whole capture in memory and do neither.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sampleCount } from '../src/dsp/iq.js';
import { openRecordings } from '../src/io/open.js';
import { writeCapture } from '../src/io/write.js';
import { cpuSecondsOf, runBaseline } from './measure.js';

const SAMPLES = 2 ** 24;
const RECEIVER = { sampleRateHz: 1e6, centerHz: 0 };
type Seconds = Record<string, number>;

async function* blocksIn(path: string, lend: boolean): AsyncGenerator<Float32Array> {
  for await (const recording of openRecordings(path, RECEIVER)) yield* recording.blocks(0, Infinity, { lend });
}

async function compare(job: string, baselineS: number, work: () => Promise<number>): Promise<void> {
  let count = 0;
  const run = (): Promise<number> =>
    cpuSecondsOf(async () => {
      count = await work();
    });
  const oursS = Math.min(await run(), await run());
  const [ours, baseline] = [oursS, baselineS].map((seconds) => (count / seconds / 1e6).toFixed(1).padStart(10));
  console.log(`${job.padEnd(22)}${ours}${baseline}${(baselineS / oursS).toFixed(2).padStart(8)}×`);
}

const folder = mkdtempSync(join(tmpdir(), 'sig2text-'));
try {
  const baseline = runBaseline<{ read: Seconds; write: Seconds }>('formats', folder, SAMPLES);
  console.log('Million samples per CPU-second\n                            ours    Python    ratio');
  for (const [name, seconds] of Object.entries(baseline.read)) {
    await compare(`read ${name}`, seconds, async () => {
      let count = 0;
      for await (const block of blocksIn(join(folder, name), true)) count += sampleCount(block);
      return count;
    });
  }
  const blocks: Float32Array[] = [];
  for await (const block of blocksIn(join(folder, 'a.cf32'), false)) blocks.push(block);
  for (const [name, seconds] of Object.entries(baseline.write)) {
    await compare(
      `write ${name}`,
      seconds,
      async () => (await writeCapture(join(folder, name), { ...RECEIVER, blocks: () => blocks })).sampleCount,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
