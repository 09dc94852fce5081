import { expect, test } from 'vitest';
import { Random } from '../../../src/dsp/random.js';
import { FS, load, mismatch, saved } from '../samples.js';

const read = (values) => load(saved({ 'a.rf32': values }), { sampleRateHz: FS });
const real = (length, valueAt) => Float32Array.from({ length }, (_, n) => valueAt(n));

test('a chirp becomes the complex one, with no seam between blocks', async () => {
  const length = 140_000;
  const radians = (n) => 2 * Math.PI * (0.01 * n + (0.24 * n * n) / length);
  const { samples, oneSided } = await read(real(length, (n) => Math.cos(radians(n))));
  let worst = 0;
  for (let n = 600; n < length - 600; n++) worst = Math.max(worst, Math.abs(samples[2 * n + 1] - Math.sin(radians(n))));
  expect([oneSided, samples.length]).toEqual([true, 2 * length]);
  expect(worst).toBeLessThan(1e-3);
});

test('a short pulse on a carrier keeps its edges', async () => {
  const { samples } = await read(real(3000, (n) => (n >= 1000 && n < 1012 ? Math.cos(1.3 * n) : 0)));
  expect([samples.findIndex((value) => value), samples.findLastIndex((value) => value)]).toEqual([2000, 2023]);
});

const barker = (n) => ({ '+': 1, '-': -1 })['+++---+--+-'[Math.floor((n - 500) / 10)]] ?? 0;
const random = new Random(3);

test.each([
  ['11-sample pulses', (n) => (n % 2000 < 11 ? 1 : 0), false],
  ['pulses after a long silence', (n) => (n > 280_000 && n % 2000 < 11 ? 1 : 0), false],
  ['a Barker code', barker, false],
  ['pulses in noise', (n) => (n % 5000 < 400 ? 1 : 0) + 0.4 * random.normal(), false],
  ['a tone at a quarter of the rate', (n) => Math.cos((Math.PI * n) / 2 + Math.PI / 4), true],
  ['a slow tone on an offset', (n) => 5 + (n > 1000 && n < 9000 ? Math.cos(0.01 * n) : 0), true],
  ['a chirp from 0 Hz', (n) => (n < 5000 ? Math.cos(1e-4 * n * n) : 0), true],
  ['a clipped carrier', (n) => (n < 5000 ? Math.sign(Math.cos(0.2 * n)) : 0), true],
  ['noise', () => random.normal(), true],
])('whether %s have a carrier', async (_, valueAt, oneSided) => {
  const values = real(300_000, valueAt);
  const recording = await read(values);
  expect(recording.oneSided).toBe(oneSided);
  if (!oneSided)
    expect(
      mismatch(
        recording.samples,
        real(600_000, (index) => (index % 2 ? 0 : values[index / 2])),
      ),
    ).toBeLessThan(1e-9);
});
