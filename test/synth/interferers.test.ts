import { describe, expect, test } from 'vitest';
import { compileOrThrow } from '../../src/compiler/compile.js';
import { spectrumOf } from '../../src/dsp/fft.js';
import { Rendering } from '../../src/synth/rendering.js';
import {
  bandPower,
  correlation,
  db,
  magnitudeAt,
  mean,
  meanPower,
  phasors,
  range,
  samplesOf,
  tonePower,
} from './measure.js';

/** At 60 dB the noise is out of the way, and the samples are scaled so that the stated power is 1. */
function heard(fs, duration, interferer, options = {}) {
  return samplesOf(`scene s { fs ${fs} duration ${duration} interferer ${interferer} snr 60 }`, options).map(
    (x) => x / 1000,
  );
}

const likeness = (samples, lag) => Math.hypot(...correlation(samples, samples, lag)) / correlation(samples, samples)[0];

function matchAt(samples, pattern, first) {
  const window = samples.subarray(2 * first, 2 * first + pattern.length);
  return (
    Math.hypot(...correlation(window, pattern)) /
    Math.sqrt(correlation(window, window)[0] * correlation(pattern, pattern)[0])
  );
}

/** The time samples of subcarriers given as [number, phase]. */
function symbolOf(size, carriers) {
  const tones = carriers.map(([k, radians]) => phasors(size, (n) => radians + (2 * Math.PI * k * n) / size));
  return tones.reduce((sum, tone) => sum.map((value, index) => value + tone[index]));
}

describe('LTE', () => {
  test.each([
    [1.4, 1.08],
    [3, 2.7],
    [5, 4.5],
    [10, 9],
    [15, 13.5],
    [20, 18],
  ])('%d MHz occupies %d MHz, at a rate that is not its own', (B, occupied) => {
    const fs = 2 * B + 0.1;
    const samples = heard(fs, '3ms', `LTE cf 0.1 B ${B}`);
    const within = (share) =>
      bandPower(samples, (0.1 - (share * occupied) / 2) / fs, (0.1 + (share * occupied) / 2) / fs) / meanPower(samples);
    expect(within(1.03)).toBeGreaterThan(0.99);
    expect(within(0.9)).toBeLessThan(0.98);
  });

  test('its prefix repeats after 66.7 µs, for a fifteenth of the time', () => {
    const samples = heard(7.68, '10ms', 'LTE cf 0 B 5');
    expect(likeness(samples, 512)).toBeGreaterThan(0.045);
    expect(likeness(samples, 512)).toBeLessThan(0.075);
    expect(likeness(samples, 490)).toBeLessThan(0.02);
  });

  test.each(['0%', '30%', '100%'])('it has the stated mean power at a load of %s', (load) => {
    const powers = range(12).map((seed) => meanPower(heard(3.84, '20ms', `LTE cf 0 B 3 load ${load}`, { seed })));
    expect(Math.abs(db(mean(powers)))).toBeLessThan(0.25);
  });

  test('an idle cell sends in about 4 symbols of 14, and its primary sequence every 5 ms', () => {
    const wide = heard(15.36, '10ms', 'LTE cf 0 B 10 load 0%');
    const busy = range(2400).filter((block) => meanPower(wide, 64 * block, 64 * block + 64) > 1).length / 2400;
    expect(busy).toBeGreaterThan(0.26);
    expect(busy).toBeLessThan(0.34);
    const samples = heard(1.92, '10.07ms', 'LTE cf 0 B 1.4 load 0%');
    const found = [25, 29, 34].flatMap((root) => {
      const carriers = range(63)
        .filter((n) => n !== 31)
        .map((n) => [n - 31, (-Math.PI * root * n * (n + 1)) / 63]);
      const primary = symbolOf(128, carriers);
      return range(19_200).filter((first) => matchAt(samples, primary, first) > 0.7);
    });
    expect(new Set(found.map((first) => Math.round((first - found[0]) / 10)))).toEqual(new Set([0, 960]));
  });
});

describe('WLAN', () => {
  test.each([0.1, 0.5, 0.9])('bursts fill %d of the time, at the stated power', (load) => {
    const samples = heard(20, '40ms', `WLAN cf 0 B 20 load ${100 * load}%`);
    const on = range(20_000).filter((block) => meanPower(samples, 40 * block, 40 * block + 40) > 5e-3).length / 20_000;
    expect(Math.abs(on / load - 1)).toBeLessThan(0.1);
    expect(Math.abs(db(meanPower(samples) / load))).toBeLessThan(0.5);
  });

  test('a burst starts with ten short symbols on 12 subcarriers, then two long ones', () => {
    const samples = heard(20, '4ms', 'WLAN cf 0 B 20 load 50%');
    const isOn = (n) => meanPower(samples, n, n + 1) > 0.01;
    const starts = range(79_000).filter((n) => n > 20 && isOn(n) && !range(20).some((back) => isOn(n - 1 - back)));
    expect(starts.length).toBeGreaterThan(4);
    for (const start of starts) {
      const part = (first, count) => samples.subarray(2 * (start + first), 2 * (start + first + count));
      expect(matchAt(samples, part(16, 64), start + 64)).toBeGreaterThan(0.99);
      expect(matchAt(samples, part(180, 64), start + 244)).toBeGreaterThan(0.99);
      const short = spectrumOf(part(32, 64));
      const onFourths = range(64).filter((bin) => bin % 4 === 0 && bin !== 0 && (bin <= 24 || bin >= 40));
      expect(
        onFourths.reduce((sum, bin) => sum + magnitudeAt(short, bin) ** 2, 0) / correlation(short, short)[0],
      ).toBeGreaterThan(0.9);
    }
  });

  test.each([
    [20, 17.9],
    [40, 36.7],
  ])('%d MHz occupies %d MHz, and its prefix repeats after 3.2 µs', (B, occupied) => {
    const samples = heard(100, '2ms', `WLAN cf 10 B ${B} load 100%`);
    const within = (width) => bandPower(samples, 0.1 - width / 200, 0.1 + width / 200) / meanPower(samples);
    expect(within(occupied + 0.5)).toBeGreaterThan(0.99);
    expect(within(0.8 * occupied)).toBeLessThan(0.98);
    expect(likeness(samples, 320)).toBeGreaterThan(0.07);
  });
});

test('a tone is on only when it is asked to be', () => {
  const samples = heard(10, '3ms', 'tone cf 1 at 1ms for 1ms');
  expect(range(3).map((part) => tonePower(samples.subarray(2e4 * part, 2e4 * (part + 1)), 0.1).toFixed(3))).toEqual([
    '0.000',
    '1.000',
    '0.000',
  ]);
});

test('a tone that misses the band, where that is allowed, does not alias', () => {
  const { blocks } = compileOrThrow('scene s { fs 10 duration 1ms interferer tone cf 7 snr 30 }', {
    allowOutOfBand: true,
  });
  expect(meanPower(new Rendering(blocks, { skipOutOfBand: true }).window())).toBeCloseTo(1, 1);
});

test('an interferer is there as often as its chance says', () => {
  const present = range(400).filter((seed) => meanPower(heard(1, '10us', 'tone cf 0.1 chance 25%', { seed })) > 0.5);
  expect(Math.abs(present.length - 100)).toBeLessThan(25);
});

describe('a recording', () => {
  const toneAt = (sampleRateHz, hertz) => ({
    backgrounds: new Map([
      ['a.cf32', { sampleRateHz, samples: phasors(1000, (n) => (2 * Math.PI * hertz * n) / sampleRateHz) }],
    ]),
  });

  test.each([
    [10e6, 0],
    [4e6, 2],
    [25e6, -3],
  ])('at %d Hz is looped, resampled and moved by %d MHz', (rate, cf) => {
    const samples = heard(10, '1ms', `recording "a.cf32" cf ${cf}`, toneAt(rate, 1e6));
    expect(tonePower(samples, (1 + cf) / 10)).toBeCloseTo(1, 3);
    expect(meanPower(samples)).toBeCloseTo(1, 3);
  });

  test('does not alias what the receiver cannot hear', () => {
    expect(db(meanPower(heard(10, '1ms', 'recording "a.cf32"', toneAt(25e6, 8e6))))).toBeLessThan(-59);
  });
});
