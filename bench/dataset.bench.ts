/**
 * `sig2text dataset` beside NumPy generators of the same 13-class set, as whole processes that write to the temporary
 * folder (4.8 GB at most, removed at once). Then what each modulation and impairment costs through the library.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'd3-array';
import { compileOrThrow } from '../src/compiler/compile.js';
import { selectDataset } from '../src/compiler/select.js';
import { drawExample } from '../src/synth/example.js';
import { cpuSecondsOf, runBaseline, runCommand } from './measure.js';

const SMALL = 5000;
const LARGE = 50_000;
/** NumPy's start-up is under 2% of a run this long. */
const COMPARED = 20_000;
const ROUNDS = 3;

function inScratch<Result>(run: (folder: string) => Result): Result {
  const scratch = mkdtempSync(join(tmpdir(), 'sig2text-bench-'));
  try {
    return run(join(scratch, 'dataset'));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function build(count: number, jobs: number): { cpuMs: number; wallMs: number } {
  return inScratch((folder) => {
    const { cpuS, wallS, peakMiB } = runCommand(
      'dataset',
      'std/sig2text',
      '-o',
      folder,
      '--count',
      count,
      '--jobs',
      jobs,
    );
    const result = { cpuMs: (1000 * cpuS) / count, wallMs: (1000 * wallS) / count };
    console.log(
      `sig2text, ${count} examples, --jobs ${jobs}: ${result.cpuMs.toFixed(3)} ms CPU and ${result.wallMs.toFixed(3)} ms wall each, ` +
        `${peakMiB.toFixed(0)} MiB`,
    );
    return result;
  });
}

function numpyMs(style: string): number {
  const { cpuSeconds } = inScratch((folder) => runBaseline<{ cpuSeconds: number }>('dataset', folder, COMPARED, style));
  const cpuMs = (1000 * cpuSeconds) / COMPARED;
  console.log(`NumPy, ${style}, ${COMPARED} examples: ${cpuMs.toFixed(3)} ms CPU each`);
  return cpuMs;
}

// The kernel's cost for a written page swings twofold from run to run, so all write the same amount, in turns.
const rounds = Array.from({ length: ROUNDS }, () => {
  const [one, two] = [build(COMPARED, 1), build(COMPARED, 2)];
  return { cores: one.wallMs / two.wallMs, usual: numpyMs('usual') / one.cpuMs, tuned: numpyMs('tuned') / one.cpuMs };
});
const ratio = (key: keyof (typeof rounds)[number]): string => `${median(rounds, (round) => round[key])?.toFixed(2)}×`;
console.log(
  `medians: ${ratio('usual')} the usual NumPy, ${ratio('tuned')} the tuned; two cores ${ratio('cores')} one\n`,
);
build(SMALL, 1);
build(LARGE, 1);

const LFM = 'FM LFM cf 20 B 5';
const CASES = [
  'noise',
  ...['FM CW cf 20', LFM, 'FM Sin cf 20 B 5 T 10', 'FM Tri cf 20 B 5 T 10', 'FM NLFM cf 20 B 5 alpha 1'],
  ...['FC Costas cf 20 FH 1 Code random 10', 'PM Frank cf 20 code_length 8', 'PM Binary cf 20 Code random 256'],
  ...['PM T3 cf 20 seg_num 2 phasestate_num 2 deltaF 5', `${LFM} PM P1 code_length 4`, `${LFM} pw 1 pri 5`],
  'FC Costas cf 20 FH 1 Code random 10 hop_phase random',
  ...['rise 1 fall 1 droop 1 ripple 1', 'phase_noise 3', 'multipath 0.2 -6 0.5 -10', 'doppler 5kHz', 'passband 80']
    .concat('iq_gain 0.5 iq_phase 2 dc -10', 'clip 3', 'bits 8')
    .map((impairment) => `${LFM} ${impairment}`),
  ...['tone cf 5', 'LTE cf 0 B 20', 'WLAN cf 0 B 20 load 100%'].map(
    (interferer) => `noise interferer ${interferer} snr 5`,
  ),
];
const REPEATS = 400;

console.log('\ndrawExample: µs of CPU for a 75 µs pulse in 12,000 samples');
for (const body of CASES) {
  const dataset = selectDataset(compileOrThrow(`dataset d { length 12000 snr 0 pw 75 class c { ${body} } }`));
  const out = new Float32Array(2 * dataset.length);
  const drawMany = (): void => {
    for (let index = 0; index < REPEATS; index++) drawExample(dataset, index, { out });
  };
  drawMany();
  console.log(`${(((await cpuSecondsOf(drawMany)) * 1e6) / REPEATS).toFixed(0).padStart(5)}  ${body}`);
}
