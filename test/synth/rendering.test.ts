import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileOrThrow } from '../../src/compiler/compile.js';
import { Rendering } from '../../src/synth/rendering.js';
import { db, frequencyAt, largestDifference, meanPower, range, render, samplesOf } from './measure.js';

const pulsesOf = (text, options) => [...render(text, options).pulses()];
const startsOf = (text, options) => pulsesOf(text, options).map(({ startS }) => Number((startS * 1e6).toFixed(6)));
const gapsOf = (starts) => starts.slice(1).map((start, index) => start - starts[index]);
const CW = 'FM CW cf 1 pw 2';

describe('trains', () => {
  test.each([
    ['pri 10 pulses 3', [0, 10, 20], 30],
    ['prf 100kHz pulses 2', [0, 10], 20],
    ['pri 10 20 30', [0, 10, 30], 60],
    ['pri 10 20 cycles 2', [0, 10, 30, 40], 60],
    ['pri 10 dwell 30', [0, 10, 20], 30],
    ['pri 10 pulses 2 bursts 2 burst_interval 100', [0, 10, 100, 110], 200],
    ['pri 10 pulses 2 bursts 2 burst_gap 5', [0, 10, 25, 35], 50],
    ['pri 10 pulses 2 at 7', [7, 17], 27],
  ])('%s', (settings, starts, lengthMicroseconds) => {
    expect(startsOf(`${CW} ${settings}`)).toEqual(starts);
    expect(render(`${CW} ${settings}`).sampleCount).toBe(100 * lengthMicroseconds);
  });

  test('the hundred-thousandth pulse still starts on its sample and has them all', () => {
    const rendering = render('FM CW cf 0 pw 1 pri 333 pulses 100000');
    const first = 99_999 * 33_300;
    const samples = rendering.window(first - 1, first + 101);
    expect(range(102).filter((n) => samples[2 * n] === 1)).toEqual(range(100).map((n) => n + 1));
  });

  test('a train is coherent, so pulses that touch are one carrier', () => {
    const joined = samplesOf('FM CW cf 3.217 pw 1.2345 pri 1.2345 pulses 20');
    expect(largestDifference(joined, samplesOf('FM CW cf 3.217 pw 24.69'))).toBeLessThan(1e-6);
  });

  test('jitter fills its range and no more', () => {
    const gaps = gapsOf(startsOf(`${CW} pri 100 jitter 5% pulses 1000`));
    expect([Math.min(...gaps), Math.max(...gaps)].map((gap) => gap.toFixed(1))).toEqual(['95.0', '105.0']);
  });

  test('a drawn stagger keeps its spacing, and bursts keep to their slots', () => {
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const gaps = gapsOf(startsOf(`${CW} prf 300..400 step 1 stagger 3 apart 20..50 cycles 2`, { seed }));
        const rates = gaps
          .slice(0, 3)
          .map((gap) => Math.round(1e6 / gap))
          .sort();
        expect(rates[0] >= 300 && rates[2] <= 400 && gapsOf(rates).every((apart) => apart >= 20 && apart <= 50)).toBe(
          true,
        );
        expect(gaps[3]).toBeCloseTo(gaps[0], 4);
        for (const { startS, burst } of pulsesOf(`${CW} pri 30 pulses 1..3 per burst bursts 8 burst_span 800`, {
          seed,
        })) {
          expect([Math.floor(startS / 1e-4), Math.floor((startS + 2e-6) / 1e-4)]).toEqual([burst, burst]);
        }
      }),
    );
  });

  test('values are drawn once, per burst or per pulse', () => {
    const pulses = pulsesOf('FM LFM cf 1..9 per pulse B 1..2 per burst pw 1..2 pri 10 pulses 4 bursts 3');
    const distinct = (read) => new Set(pulses.map(({ pulse }) => read(pulse))).size;
    expect([
      distinct(({ pw }) => pw),
      distinct(({ parts }) => parts[0].B),
      distinct(({ parts }) => parts[0].cf),
    ]).toEqual([1, 3, 12]);
  });

  test('agility moves the samples and the label alike', () => {
    const rendering = render(`${CW} pri 10 pulses 3 agility -5 5`);
    expect([...rendering.pulses()].map(({ pulse }) => pulse.parts[0].cf)).toEqual([-4e6, 6e6, -4e6]);
    expect(frequencyAt(rendering.window(), 1050)).toBeCloseTo(0.06, 6);
  });

  test('a scanning beam is 3 dB down at half its width, and never under its floor', () => {
    const samples = samplesOf(`${CW} pri 10 pulses 360 scan 3600 beamwidth 4 bearing 90 scan_floor -30`);
    const levels = range(360).map((degree) => db(meanPower(samples, 1000 * degree, 1000 * degree + 200)));
    expect([88, 90, 92, 270].map((degree) => Math.abs(levels[degree]).toFixed(1))).toEqual([
      '3.0',
      '0.0',
      '3.0',
      '30.0',
    ]);
  });

  test('hops that miss the band can be left out, and the rest keep their times', () => {
    const text = 'FM CW cf 0 pw 1 pri 10 pulses 4 agility 3 40 -9 -11';
    const { sentences } = compileOrThrow(text, { sampleRateHz: 20e6, allowOutOfBand: true });
    const samples = new Rendering(sentences, { skipOutOfBand: true }).window();
    expect(range(4).map((pulse) => Math.round(meanPower(samples, 200 * pulse, 200 * pulse + 20)))).toEqual([
      1, 0, 1, 0,
    ]);
  });

  test('a limit on samples bounds the work for a billion pulses', () => {
    expect(pulsesOf(`${CW} pri 10 pulses 500000000 bursts 2`, { maxSamples: 5000 })).toHaveLength(5);
  });
});

describe('scenes', () => {
  const BUSY = `scene busy {
    fs 30MHz  duration 3ms  offset 20kHz  passband 24  iq_gain 1  dc 0  clip 20
    emit FC Costas cf 3 FH 0.5 Code random 6 pw 700 hop_phase random phase_noise 5 ripple 2 rise 3 at 0.1ms snr 10
    emit FM LFM cf -4 B 2 pw 5..9 per pulse pri 61.7 jitter 10% multipath 3.3 -4 at 11.11 for 2ms snr 5..15 per pulse
    interferer LTE cf 2 B 5 load 40% snr 5
    interferer WLAN cf 0 B 20 load 50% snr 8 at 0.3ms
    interferer tone cf -7 snr 0 for 1ms
  }`;

  test('any window is that part of the whole, whatever was asked for before', () => {
    const rendering = render(BUSY);
    const whole = render(BUSY).window();
    fc.assert(
      fc.property(fc.nat(89_999), fc.nat(20_000), (first, count) => {
        const expected = whole.subarray(2 * first, 2 * (first + count));
        expect(largestDifference(rendering.window(first, first + count), expected)).toBeLessThan(1e-3);
      }),
      { numRuns: 30 },
    );
  });

  test('pulses are listed in order of time, and stop when their emitter does', () => {
    const pulses = pulsesOf(BUSY);
    expect(gapsOf(pulses.map(({ startS }) => startS)).every((gap) => gap >= 0)).toBe(true);
    expect(pulses.filter(({ emitter }) => emitter === 0)).toHaveLength(1);
    expect(pulses.at(-1).startS).toBeGreaterThan(1.94e-3);
    expect(pulses.at(-1).startS).toBeLessThan(2.012e-3);
  });

  test('emitters that overlap add, over noise of power 1', () => {
    const samples = samplesOf(`scene s { duration 3ms
      emit FM CW cf 1 pw 2ms snr 10
      emit FM CW cf 2 pw 1ms at 1ms snr 13 }`);
    const powers = range(3).map((part) => meanPower(samples, 1e5 * part, 1e5 * (part + 1)));
    for (const [part, expected] of [11, 30.95, 1].entries()) expect(db(powers[part] / expected)).toBeCloseTo(0, 1);
  });

  test("an ADC's full scale is the whole signal's peak, even when it is made in blocks", () => {
    const text = 'FM CW cf 3 pw 1500 droop -20 snr 30 bits 4';
    const streamed = [...render(text).blocks()].flatMap((block) => [...block]);
    expect(largestDifference(samplesOf(text), streamed)).toBe(0);
  });
});

test('sentences follow each other over one noise floor, with padding on request', () => {
  const text = 'FM CW cf 1 pw 100 snr 10\nFM CW cf 2 pw 200 snr 20';
  expect(startsOf(text)).toEqual([0, 100]);
  expect(startsOf(text, { padS: 50e-6 })).toEqual([50, 250]);
  const samples = samplesOf(text, { padS: 50e-6 });
  const levels = [
    [0, 5000],
    [5000, 15_000],
    [25_000, 45_000],
    [45_000, 50_000],
  ].map((span) => db(meanPower(samples, ...span)));
  for (const [index, expected] of [-20, -9.6, 0, -20].entries()) expect(levels[index]).toBeCloseTo(expected, 0);
});
