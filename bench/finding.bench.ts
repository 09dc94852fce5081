/**
 * Without --single, how often does a capture of the paper's give exactly one pulse, and noise none? COUNT is the
 * number of captures a point, SNRS lists the points, and MODEL=none fits blindly.
 */
import { lazyProposer } from '../src/analysis/lazy-proposer.js';
import { parseCapture } from '../src/analysis/parse.js';
import { pulseLine } from '../src/analysis/results/radar-text.js';
import { comparePulses } from '../src/analysis/scoring/compare.js';
import { printPulse } from '../src/compiler/print-pulse.js';
import { selectDataset } from '../src/compiler/select.js';
import { fftSize, inverseFft, spectrumOf } from '../src/dsp/fft.js';
import { type Capture, dbToPower } from '../src/dsp/iq.js';
import { Random } from '../src/dsp/random.js';
import { loadSpec } from '../src/io/spec.js';
import { drawExample } from '../src/synth/example.js';

const COUNT = Number(process.env.COUNT ?? 130);
const SNRS_DB = (process.env.SNRS ?? '-10,0,30,120').split(',').map(Number);
const SEED = Number(process.env.SEED ?? 7_000_001);
const LENGTH = 12_000;
const options = { proposer: lazyProposer(process.env.MODEL) };

function noise(random: Random): Capture {
  const samples = new Float32Array(2 * LENGTH);
  random.addNoise(samples, 1);
  return { samples, sampleRateHz: 100e6, centerHz: 0 };
}

/** Gaussian noise, 1 to 50 MHz wide and 10 to 100 µs long, at −5 to 20 dB. */
function noiseBurst(random: Random): Capture {
  const [size, length] = [fftSize(LENGTH), random.integer(1000, 10_000)];
  const bins = Math.round(size * 0.01 * 50 ** random.uniform());
  const burst = spectrumOf(new Float32Array(0), size);
  const firstBin = random.integer(0, size - bins);
  random.addNoise(burst.subarray(2 * firstBin, 2 * (firstBin + bins)), dbToPower(random.uniform(-5, 20)) / bins);
  inverseFft(burst);
  const capture = noise(random);
  const first = random.integer(0, LENGTH - length);
  for (let index = 0; index < 2 * length; index++) capture.samples[2 * first + index] += burst[index];
  return capture;
}

for (const library of ['std/sig2text', 'std/sig2text-hybrids']) {
  const dataset = selectDataset(loadSpec(library).program);
  for (const snrDb of SNRS_DB) {
    let [single, named] = [0, 0];
    for (let index = 0; index < COUNT; index++) {
      const example = drawExample(dataset, index, { seed: SEED + snrDb, snrDb });
      const [{ pulse }] = example.pulses;
      const found = await parseCapture(example, options);
      if (found.length !== 1) console.log([printPulse(pulse, { digits: 4 }), ...found.map(pulseLine)].join('\n    '));
      else single++;
      if (found.length === 1 && comparePulses(pulse, found[0]).typeRight) named++;
    }
    console.log(`${library}, ${snrDb} dB: one pulse in ${single} of ${COUNT}, and of the right type in ${named}`);
  }
}

let [phantoms, sentences] = [0, 0];
for (let index = 0; index < 10 * COUNT; index++) {
  if ((await parseCapture(noise(new Random(SEED, index)), options)).length > 0) phantoms++;
}
console.log(`noise alone: a pulse in ${phantoms} of ${10 * COUNT}`);
for (let index = 0; index < COUNT; index++) {
  const found = await parseCapture(noiseBurst(new Random(SEED, index, 1)), options);
  if (found.some(({ text }) => text !== null)) sentences++;
}
console.log(`noise bursts: a sentence in ${sentences} of ${COUNT}`);
