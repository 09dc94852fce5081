/**
 * A whole parse of one pulse (finding it, the network and the fit) beside the paper's network alone in PyTorch.
 * `npx tsx bench/parse.bench.ts [MODEL]`. It measures the built library, so it needs a build.
 */
import { pathToFileURL } from 'node:url';
import { selectDataset } from '../src/compiler/select.js';
import { packagePath } from '../src/io/package-files.js';
import { loadSpec } from '../src/io/spec.js';
import { drawExample } from '../src/synth/example.js';
import { cpuSecondsOf, runBaseline } from './measure.js';

const { loadProposer, parseCapture }: typeof import('../src/index.js') = await import(
  pathToFileURL(packagePath('dist', 'index.js')).href
);

const [model = 'default'] = process.argv.slice(2);
/** The classes take turns. With no SNR given, it is drawn from −10 to 10 dB, as in the paper. */
const ROWS = [
  { label: '13 classes, −10 to 10 dB', spec: 'std/sig2text', pulses: 520, single: true },
  { label: '  found by the scan, without --single', spec: 'std/sig2text', pulses: 260, single: false },
  { label: '13 classes, 0 dB', spec: 'std/sig2text', pulses: 260, single: true, snrDb: 0 },
  { label: '13 classes, −10 dB', spec: 'std/sig2text', pulses: 260, single: true, snrDb: -10 },
  { label: '13 classes, −16 dB', spec: 'std/sig2text', pulses: 130, single: true, snrDb: -16 },
  { label: 'hybrids, 0 dB', spec: 'std/sig2text-hybrids', pulses: 100, single: true, snrDb: 0 },
];

const proposer = await loadProposer(model);

async function secondsPerPulse({ spec, pulses, single, snrDb }: (typeof ROWS)[number], seed: number): Promise<number> {
  const dataset = selectDataset(loadSpec(spec).program);
  const captures = Array.from({ length: pulses }, (_, index) => drawExample(dataset, index, { seed, snrDb }));
  const seconds = await cpuSecondsOf(async () => {
    for (const capture of captures) await parseCapture(capture, { proposer, single });
  });
  return seconds / pulses;
}

const ms = (seconds: number): string => `${(1000 * seconds).toFixed(1).padStart(7)} ms`;
const cold = await secondsPerPulse(ROWS[0], 100);
const paper = runBaseline<{ secondsPerPulse: number }>('paper_network', 40).secondsPerPulse;
const show = (seconds: number, label: string): void =>
  console.log(`${ms(seconds)}  ${(seconds / paper).toFixed(2)} of it  ${label}`);

console.log('CPU time a pulse of 12,000 samples, all threads counted:');
console.log(`${ms(paper)}  the paper's network alone, in PyTorch`);
for (const [index, row] of ROWS.entries()) show(await secondsPerPulse(row, 101 + index), row.label);
show(cold, `the first row's first ${ROWS[0].pulses} pulses in a new process, with the engine's compiling`);
