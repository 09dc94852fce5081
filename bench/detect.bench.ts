/** The detector's speed beside the paper's AP-CNN in PyTorch and, where the recordings are, its accuracy on them. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textTable } from '../src/cli/text-table.js';
import { writeCapture } from '../src/io/write.js';
import { CHUNK_SAMPLES, loadDetector } from '../src/model/detector/detector.js';
import { loadDemoScene } from '../src/monitor/demo.js';
import { detectInFiles } from '../src/monitor/detect.js';
import { jsonLines } from '../src/monitor/print-detections.js';
import { Rendering } from '../src/synth/rendering.js';
import { hasRecordings, printAccuracy } from './detect-accuracy.js';
import { cpuSecondsOf, runBaseline } from './measure.js';

const PASSES = 10;
const BASELINE_CHUNKS = 512;

const rendering = new Rendering([(await loadDemoScene()).scene]);
const capture = rendering.capture();
const chunks = PASSES * Math.ceil(rendering.sampleCount / CHUNK_SAMPLES);
const detector = await loadDetector();

async function secondsPerChunk(pass: () => Promise<unknown>): Promise<number> {
  await pass();
  const seconds = await cpuSecondsOf(async () => {
    for (let done = 0; done < PASSES; done++) await pass();
  });
  return seconds / chunks;
}

const folder = mkdtempSync(join(tmpdir(), 'sig2text-'));
try {
  const path = join(folder, 'band.sigmf-meta');
  await writeCapture(path, { ...capture, blocks: () => [capture.samples] }, { datatype: 'ci16_le' });
  const ours = {
    'in memory': await secondsPerChunk(() => detector.detect(capture.samples)),
    'from a ci16 file to JSON lines': await secondsPerChunk(async () => {
      for await (const _ of jsonLines(detectInFiles([path], { read: { skipChecks: true } })));
    }),
  };
  const baseline = runBaseline<{ secondsPerChunk: number }>('ap_cnn', BASELINE_CHUNKS).secondsPerChunk;
  const rows = Object.entries({ 'AP-CNN in PyTorch': baseline, ...ours }).map(([name, seconds]) => [
    name,
    (1e6 * seconds).toFixed(1),
    (CHUNK_SAMPLES / seconds / 1e6).toFixed(1),
    `${(baseline / seconds).toFixed(1)}×`,
  ]);
  console.log(textTable([['LTE, WLAN and a radar', 'CPU µs a chunk', 'MS/s a core', 'speed'], ...rows]));
} finally {
  rmSync(folder, { recursive: true });
}
if (hasRecordings()) await printAccuracy(detector);
