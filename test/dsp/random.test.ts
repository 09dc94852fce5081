import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writePhasors } from '../../src/dsp/phasor.js';
import { Random } from '../../src/dsp/random.js';

function noise(values, ...keys) {
  const samples = new Float32Array(values);
  new Random(...keys).addNoise(samples, 2);
  return samples;
}

test('noise follows the normal distribution, out into its tail', () => {
  const values = noise(8e6, 1);
  const shareBeyond = { 0.5: 0.617075, 1: 0.317311, 2: 0.0455003, 3: 0.0026998, 4: 6.33425e-5, 4.5: 6.79535e-6 };
  for (const [limit, share] of Object.entries(shareBeyond).map((entry) => entry.map(Number))) {
    let count = 0;
    for (let index = 0; index < values.length; index++) if (Math.abs(values[index]) > limit) count++;
    const expected = share * values.length;
    expect(Math.abs(count - expected)).toBeLessThan(4 * Math.sqrt(expected * (1 - share)));
  }
});

test('noise is white, and neighbouring seeds are unrelated', () => {
  const [first, second] = [noise(1e6, 7, 0), noise(1e6, 7, 1)];
  const correlation = (other, lag) => first.reduce((sum, x, index) => sum + x * (other[index + lag] ?? 0), 0) / 1e6;
  for (const lag of [1, 2, 3]) expect(Math.abs(correlation(first, lag))).toBeLessThan(0.004);
  expect(Math.abs(correlation(second, 0))).toBeLessThan(0.004);
});

test('noise added a block at a time is the same as single draws', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(4000), (seed, cut) => {
      const [blockwise, single] = [new Random(seed), new Random(seed)];
      const samples = new Float32Array(4000);
      blockwise.addNoise(samples.subarray(0, cut), 2);
      blockwise.addNoise(samples.subarray(cut), 2);
      return samples.every((value) => value === Math.fround(single.normal()));
    }),
  );
});

test('phasors match the sine and cosine to single precision', () => {
  const within = (max) => fc.double({ min: -max, max, noNaN: true });
  fc.assert(
    fc.property(within(1e6), within(1), within(0.5), fc.constantFrom(1, -1), (cycles, offset, step, sign) => {
      const out = new Float32Array(4);
      writePhasors(Float64Array.of(0, cycles), out, 2, offset, step, sign);
      const radians = 2 * Math.PI * (sign * cycles + offset + step);
      expect(Math.hypot(out[2] - 2 * Math.cos(radians), out[3] - 2 * Math.sin(radians))).toBeLessThan(2e-7);
    }),
  );
});
