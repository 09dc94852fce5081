import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spectrumOf } from '../../src/dsp/fft.js';
import { powerOf } from '../../src/dsp/iq.js';
import { writePower32 } from '../../src/dsp/power-32.js';
import { Random } from '../../src/dsp/random.js';

test('it agrees with the general FFT', () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(8), (seed, first) => {
      const random = new Random(seed);
      const samples = Float32Array.from({ length: 80 }, () => random.normal());
      const window = Float32Array.from({ length: 32 }, () => random.uniform());
      const expected = powerOf(
        spectrumOf(samples.slice(2 * first, 2 * first + 64).map((value, at) => value * window[at >> 1])),
      );
      const out = new Float32Array(35);
      expect(writePower32(samples, first, window, 1, out, 3)).toBeCloseTo(
        expected.reduce((a, b) => a + b, 32),
        2,
      );
      expect([...out.subarray(3)]).toEqual([...expected].map((power) => expect.closeTo(power + 1, 3)));
    }),
    { numRuns: 20 },
  );
});
