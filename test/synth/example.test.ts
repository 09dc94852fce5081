import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileOrThrow } from '../../src/compiler/compile.js';
import { bandOf } from '../../src/compiler/pulse.js';
import { isValidPulse } from '../../src/compiler/validity.js';
import { labelOf } from '../../src/io/dataset-label.js';
import { drawExample } from '../../src/synth/example.js';
import { placeOf, tallyOf } from '../../src/synth/schedule.js';
import {
  correlation,
  datasetOf,
  db,
  largestDifference,
  mean,
  meanPower,
  phaseAt,
  range,
  samplesOf,
} from './measure.js';

const standard = (name) => compileOrThrow(readFileSync(`std/${name}.radar`, 'utf8')).blocks.at(-1);
const labelAt = (dataset, index) => labelOf(drawExample(dataset, index));

test.each(['sig2text', 'sig2text-hybrids'])(
  'in std/%s, the label is the very sentence that was synthesised',
  (name) => {
    const dataset = standard(name);
    fc.assert(
      fc.property(fc.nat(1e9), (index) => {
        const example = drawExample(dataset, index, { snrDb: 150 });
        const { text, start } = labelOf(example);
        const { pulse } = example.pulses[0];
        expect(isValidPulse(pulse, 1e8) && bandOf(pulse).every((edge) => Math.abs(edge) <= 5e7)).toBe(true);
        const again = samplesOf(text);
        const match = Math.hypot(...correlation(example.samples, again, Math.round(start * 1e8)));
        expect(match ** 2 / (again.length / 2) / dataset.length).toBeCloseTo(1, 6);
      }),
    );
  },
);

test('the measured SNR is within 0.05 dB of the stated one on average', () => {
  const dataset = datasetOf('length 4000 snr -5..15 class a { FM LFM cf 10 B 5 pw 10..20 rise 0..2 droop 0..3 }');
  const errors = range(1500).map((index) => {
    const example = drawExample(dataset, index);
    const { start, pw, snr } = labelOf(example);
    const [first, count] = [Math.round(start * 1e8), Math.ceil(pw * 1e8)];
    const during = meanPower(example.samples, first, first + count);
    const noise = (4000 - during * count) / (4000 - count);
    expect(Math.abs(db(noise / example.noisePower))).toBeLessThan(0.5);
    return db(during / noise - 1) - snr;
  });
  expect(Math.abs(mean(errors))).toBeLessThan(0.03);
});

test('neither scale nor carrier phase gives a class away, and no two examples are alike', () => {
  const dataset = datasetOf(`length 100 class quiet { noise } class loud { FM CW cf 0 pw 1 snr 60 }
    class weak { FM CW cf 0 pw 1 snr -9 } class busy { noise interferer tone cf 5 snr 30 }`);
  const examples = range(2000).map((index) => drawExample(dataset, index));
  for (const { samples } of examples) expect(meanPower(samples)).toBeCloseTo(1, 5);
  const loud = examples.filter(({ className }) => className === 'loud');
  for (const quadrant of [-2, -1, 0, 1]) {
    const within = loud.filter(({ samples }) => Math.floor((2 * phaseAt(samples, 0)) / Math.PI) === quadrant);
    expect(Math.abs(within.length - 125)).toBeLessThan(35);
  }
  expect(new Set(examples.map(({ samples }) => samples.slice(0, 2).join())).size).toBe(2000);
});

test('a pulse starts on every sample that fits, and ranges include their ends', () => {
  const dataset = datasetOf('length 104 class a { PM P2 cf 0.1..0.3 step 0.1 code_length 3..9 pw 1 }');
  const labels = range(300).map((index) => labelAt(dataset, index));
  const seen = (read) => [...new Set(labels.map(read))].sort((a, b) => a - b);
  expect(seen(({ start }) => Math.round(start * 1e8))).toEqual([0, 1, 2, 3, 4]);
  expect(seen(({ parts }) => parts[0].code_length)).toEqual([4, 6, 8]);
  expect(seen(({ parts }) => parts[0].cf)).toEqual([1e5, 2e5, 3e5]);
});

test('classes and splits have their exact shares, whatever the count', () => {
  const weights = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(weights, fc.integer({ min: 1, max: 500 }), (halves, count) => {
      const classes = halves.map((half, index) => `class c${index} weight ${half / 2} { noise }`).join('\n');
      const dataset = datasetOf(`length 8 count ${count} split a 70% split b 30% ${classes}`);
      const places = range(count).map((index) => placeOf(dataset, index));
      const total = halves.reduce((a, b) => a + b);
      for (const [classIndex, half] of halves.entries()) {
        const own = places.filter((place) => place.classIndex === classIndex);
        expect(own.length).toBe(tallyOf(dataset).classes[classIndex]);
        expect(Math.abs(own.length - (count * half) / total)).toBeLessThan(2);
        expect(Math.abs(own.filter(({ split }) => split === 'a').length - 0.7 * own.length)).toBeLessThan(1);
      }
    }),
  );
});

test('another SNR or a new setting changes nothing else', () => {
  const body = 'length 500 pw 1..2 snr -9..9 class a { FM LFM cf 1..9 B 1..2 }';
  const [plain, shifted] = [datasetOf(body), datasetOf(`doppler 1..2kHz ${body}`)];
  expect(labelAt(shifted, 3)).toMatchObject({ text: labelAt(plain, 3).text, snr: labelAt(plain, 3).snr });
  const [weak, strong] = [0, 10].map((snrDb) => drawExample(plain, 3, { snrDb }));
  const noiseOf = ({ samples, noisePower }) =>
    samples.slice(0, 2 * Math.round(weak.pulses[0].startS * 1e8)).map((x) => x / Math.sqrt(noisePower));
  expect(noiseOf(weak).length).toBeGreaterThan(0);
  expect(largestDifference(noiseOf(weak), noiseOf(strong))).toBeLessThan(1e-6);
});

test('a train is labelled pulse by pulse: a sized one fits, and an endless one fills the example', () => {
  const dataset = datasetOf(
    'length 5000 snr 0 pw 1 class sized { FM CW cf 1 pri 10 pulses 4 } class endless { FM CW cf 1 pri 4 6 }',
  );
  for (const index of range(40)) {
    const { pulses, pri, train, start } = labelAt(dataset, index);
    expect([pulses, pri]).toEqual(index % 2 === 0 ? [4, [10e-6]] : [10, [4e-6, 6e-6]]);
    expect(train[0].start).toBe(start);
    expect(train.at(-1).start).toBeLessThan(index % 2 === 0 ? 49.001e-6 : 50e-6);
  }
});

test('a seed keeps its examples from one release to the next', () => {
  const example = drawExample(standard('sig2text'), 5);
  expect([labelOf(example).text, ...example.samples.slice(-2)]).toMatchInlineSnapshot(`
    [
      "PM P1 cf 21.81684306706302 code_length 5 pw 85.19483180134557",
      0.2501661777496338,
      0.1816158890724182,
    ]
  `);
});

test('a weight too small for the cycle stays rare', () => {
  const dataset = datasetOf('length 8 count 100000 class rare weight 1e-12 { noise } class usual { noise }');
  expect(tallyOf(dataset).classes).toEqual([1, 99_999]);
});
