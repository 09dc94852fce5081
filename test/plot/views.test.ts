import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ambiguityOf } from '../../src/plot/views/ambiguity.js';
import { autocorrelationOf } from '../../src/plot/views/autocorrelation.js';
import { basebandOf, occupiedBand, spanOf } from '../../src/plot/views/baseband.js';
import { instantaneousFrequencyHz } from '../../src/plot/views/modulation.js';
import { energySpectrumOf, pulseViews } from '../../src/plot/views/pulse.js';

const baseband = (pw, ...parts) =>
  basebandOf({ pw, parts: parts.map((part) => ({ cf: 9.4e9, sweep: 'up', ...part })) });
const chirp = (pw, B, sweep = 'up') => baseband(pw, { type: 'LFM', B, sweep });
const sinc = (x) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
/** 50 MHz for 20 s: a billion resolution cells. */
const HUGE = [20, 50e6] as const;

describe('the autocorrelation', () => {
  test.each([2, 3, 4, 5, 7, 11, 13])('of Barker %i has sidelobes of one chip', (code_length) => {
    const { peakSidelobe } = autocorrelationOf(baseband(37e-6, { type: 'Barker', code_length }));
    expect(peakSidelobe.db).toBeCloseTo(-20 * Math.log10(code_length), 2);
  });

  test.each([4, 8, 12])('of Frank %i peaks at 1 / sin(π/M) chips', (order) => {
    const { peakSidelobe } = autocorrelationOf(baseband(50e-6, { type: 'Frank', code_length: order }));
    expect(peakSidelobe.db).toBeCloseTo(20 * Math.log10(1 / Math.sin(Math.PI / order) / order ** 2), 1);
  });

  test.each([[100e-6, 10e6], [1e-3, 50e6], HUGE])('of a chirp of %f s and %f Hz is a sinc', (pw, B) => {
    const { peakSidelobe, widthS } = autocorrelationOf(chirp(pw, B));
    expect(Math.abs(peakSidelobe.db + 13.26)).toBeLessThan(0.1);
    expect(widthS * B).toBeCloseTo(0.886, 1);
  });

  test('of a plain pulse is a triangle', () => {
    const { peakSidelobe, widthS } = autocorrelationOf(baseband(1e-6, { type: 'CW' }));
    expect(peakSidelobe).toBeUndefined();
    expect(widthS / 1e-6).toBeCloseTo(2 - Math.SQRT2, 3);
  });
});

test("a chirp's ambiguity function is the textbook's, at any time-bandwidth product", () => {
  const decades = (min, max) => fc.double({ min, max, noNaN: true }).map((power) => 10 ** power);
  fc.assert(
    fc.property(decades(-7, 1), decades(0, 9), fc.constantFrom('up', 'down'), (pw, product, sweep) => {
      const { grid, largestDelayS, largestDopplerHz } = ambiguityOf(chirp(pw, product / pw, sweep));
      const slope = ((sweep === 'up' ? 1 : -1) * product) / pw ** 2;
      let worst = 0;
      for (let cell = 0; cell < grid.values.length; cell++) {
        const delayS = ((2 * Math.floor(cell / grid.rows)) / (grid.columns - 1) - 1) * largestDelayS;
        const dopplerHz = ((2 * (cell % grid.rows)) / (grid.rows - 1) - 1) * largestDopplerHz;
        const overlapS = pw - Math.abs(delayS);
        const expected = Math.abs((overlapS / pw) * sinc((dopplerHz - slope * delayS) * overlapS));
        worst = Math.max(worst, Math.abs(grid.values[cell] - expected));
      }
      expect(worst).toBeLessThan(0.01);
    }),
    { numRuns: 10 },
  );
});

describe('the spectrum', () => {
  const ninetyPercentHz = (view) => spanOf(occupiedBand(energySpectrumOf(view), 0.05));

  test('of a plain pulse has 90% of its energy within 1.7 / pw', () => {
    expect(ninetyPercentHz(baseband(10e-6, { type: 'CW' })) * 10e-6).toBeCloseTo(1.7, 1);
  });

  test.each([[1e-3, 20e6], HUGE])('of a chirp of %f s is even across its sweep', (pw, B) => {
    expect(ninetyPercentHz(chirp(pw, B)) / B).toBeCloseTo(0.9, 1);
  });

  test('of a polytime code shows the band that its steps of phase add', () => {
    // Segment j of k is a tone at jk / pw.
    const { shownHz } = baseband(50e-6, { type: 'T1', seg_num: 80, phasestate_num: 8 });
    expect(shownHz[1] - 9.4e9).toBeGreaterThan((79 * 80) / 50e-6);
  });
});

describe('the instantaneous frequency', () => {
  test.each([[50e-6, 5e6], HUGE])('of a chirp of %f s is a line across its band', (pw, B) => {
    const hertz = instantaneousFrequencyHz(chirp(pw, B, 'down'));
    const errors = hertz.map((value, index) => Math.abs(value - 9.4e9 - B * (0.5 - (index + 0.5) / hertz.length)));
    expect(Math.max(...errors) / B).toBeLessThan(1e-3);
  });

  test('of hops under a phase code is the hops', () => {
    const parts = [
      { type: 'P4', code_length: 4099 * 2 },
      { type: 'Costas', FH: 1e6, Code: [2, 4, 3, 1] },
    ];
    const offsets = Array.from(
      instantaneousFrequencyHz(baseband(1e-3, ...parts)),
      (hertz) => Math.round(hertz / 1e5) - 94e3,
    );
    expect([...new Set(offsets)]).toEqual([-5, 15, 5, -15]);
  });
});

test('the pictures of a billion samples are no larger than any others', () => {
  const sizes = [chirp(50e-6, 5e6), chirp(...HUGE)].map(({ pulse }) => pulseViews(pulse).join('').length);
  expect(sizes[1]).toBeLessThan(2 * sizes[0]);
});
