import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  bandPower,
  correlation,
  db,
  frequencyAt,
  largestDifference,
  magnitudeAt,
  mean,
  meanPower,
  phaseAt,
  range,
  render,
  samplesOf,
  tonePower,
  wrapped,
} from './measure.js';

describe('ideal pulses', () => {
  test.each(['LFM', 'NLFM alpha 1.1', 'Sin T 20', 'Tri T 20'])('%s sweeps the stated bandwidth', (modulation) => {
    fc.assert(
      fc.property(fc.integer({ min: -20, max: 20 }), fc.integer({ min: 1, max: 50 }), (cf, B) => {
        const samples = samplesOf(`FM ${modulation} cf ${cf} B ${B} pw 40`);
        const megahertz = range(3999).map((n) => 100 * frequencyAt(samples, n));
        expect(Math.abs(Math.min(...megahertz) - (cf - B / 2))).toBeLessThan(B / 500);
        expect(Math.abs(Math.max(...megahertz) - (cf + B / 2))).toBeLessThan(B / 500);
      }),
      { numRuns: 10 },
    );
  });

  test("Barker 13's highest sidelobe is at −22.3 dB", () => {
    const samples = samplesOf('PM Barker cf 7 code_length 13 pw 13');
    const levels = range(1300).map((lag) => Math.hypot(...correlation(samples, samples, lag)));
    expect(db((Math.max(...levels.slice(100)) / levels[0]) ** 2)).toBeCloseTo(-22.28, 2);
  });

  test.each([-15, 0, 20])('noise at %d dB is added to the clean samples', (snrDb) => {
    const clean = samplesOf('FM LFM cf 20 B 5 pw 4000');
    const noisy = samplesOf('FM LFM cf 20 B 5 pw 4000', { snrDb });
    expect(Math.abs(db(1 / meanPower(noisy.map((value, index) => value - clean[index]))) - snrDb)).toBeLessThan(0.03);
  });
});

describe('the transmitter and the path', () => {
  test('edges are raised cosines within the pulse', () => {
    const samples = samplesOf('FM CW cf 3 pw 10 rise 1 fall 2');
    const expected = (n) => Math.sin((Math.PI / 2) * Math.min(1, (n + 0.5) / 100, (999.5 - n) / 200)) ** 2;
    for (const n of range(1000)) expect(magnitudeAt(samples, n)).toBeCloseTo(expected(n), 5);
  });

  test('droop and ripple have their stated size, under a peak of 1', () => {
    const drooping = samplesOf('FM CW cf 3 pw 10 droop 3');
    expect([0, 500, 999].map((n) => db(magnitudeAt(drooping, n) ** 2).toFixed(2))).toEqual(['-0.00', '-1.50', '-3.00']);
    const rippling = samplesOf('FM CW cf 3 pw 100 ripple 2');
    const levels = range(10_000).map((n) => db(magnitudeAt(rippling, n) ** 2));
    expect(Math.max(...levels)).toBeCloseTo(0, 2);
    expect(Math.min(...levels)).toBeCloseTo(-2, 2);
  });

  test.each(['rise 3 fall 3', 'droop 10', 'ripple 6', 'phase_noise 30'])(
    '%s leaves the SNR as stated',
    (impairment) => {
      const rendering = render(`FM LFM cf 3 B 5 pw 10 ${impairment} snr 80`);
      expect(db(meanPower(rendering.window()) / rendering.stages[0].noisePower)).toBeCloseTo(80, 2);
    },
  );

  test('phase noise has its RMS, and half its power lies below its corner', () => {
    const samples = samplesOf('FM CW cf 0 pw 20ms fs 20 phase_noise 3 phase_noise_bw 100kHz');
    const radians = samples.map((value, index) => (index % 2 ? value : 0));
    expect((Math.sqrt(meanPower(radians)) * 180) / Math.PI).toBeCloseTo(3, 1);
    expect(bandPower(radians, -0.005, 0.005) / meanPower(radians)).toBeCloseTo(0.5, 1);
    expect(db(bandPower(radians, 0.04, 0.05) / bandPower(radians, 0.08, 0.1))).toBeCloseTo(3, 0);
  });

  test('Doppler and the offset move the carrier, and not the label', () => {
    const rendering = render('FM CW cf 10 pw 10 doppler 30kHz offset -100kHz');
    expect(1e8 * frequencyAt(rendering.window(), 5)).toBeCloseTo(9.93e6, -2);
    expect([...rendering.pulses()][0].pulse.parts[0].cf).toBe(10e6);
  });

  test('an echo arrives at its delay and gain', () => {
    const chirp = 'FM LFM cf 0 B 50 pw 100';
    const [direct, received] = [samplesOf(chirp), samplesOf(`${chirp} multipath 2us -6dB`)];
    const levelAt = (lag) => db((Math.hypot(...correlation(received, direct, lag)) / 10_000) ** 2);
    expect(received.length / 2).toBe(10_200);
    expect(levelAt(0)).toBeCloseTo(0, 1);
    expect(levelAt(200)).toBeCloseTo(-6, 0);
    expect(levelAt(100)).toBeLessThan(-30);
  });

  test('echoes share the stated power on average', () => {
    const energies = range(400).map((seed) => {
      const rendering = render('FM LFM cf 0 B 40 pw 5 multipath 0.3us -3dB 0.7us -6dB snr 60', { seed });
      return (meanPower(rendering.window()) * rendering.sampleCount) / 500;
    });
    expect(Math.abs(db(mean(energies)))).toBeLessThan(0.05);
  });

  test('hops can restart their phase, or take a random one', () => {
    const hops = 'FC Costas cf 1.23 FH 1.1 Code 2 4 3 1 pw 4';
    const [steady, restarted, random] = ['continuous', 'restart', 'random'].map((how) =>
      samplesOf(`${hops} hop_phase ${how}`),
    );
    for (const n of [100, 200, 300]) {
      expect(phaseAt(restarted, n)).toBeCloseTo(0, 5);
      expect(Math.abs(wrapped(phaseAt(random, n) - phaseAt(steady, n)))).toBeGreaterThan(0.01);
      expect(frequencyAt(random, n + 50)).toBeCloseTo(frequencyAt(steady, n + 50), 6);
    }
  });
});

describe('the receiver', () => {
  test('its filter is flat inside, 6 dB down at the edge and 70 dB down outside, with no delay', () => {
    const gainDb = (cf) => db(meanPower(samplesOf(`FM CW cf ${cf} pw 50 passband 40`), 1000, 4000));
    expect([0, -17, 20].map((cf) => Math.abs(gainDb(cf)).toFixed(1))).toEqual(['0.0', '0.0', '6.0']);
    expect(Math.max(gainDb(23), gainDb(-45))).toBeLessThan(-70);
    const smooth = 'FM LFM cf 5 B 4 pw 50 rise 5 fall 5';
    expect(largestDifference(samplesOf(smooth), samplesOf(`${smooth} passband 40`))).toBeLessThan(1e-3);
  });

  test.each([
    [1, 0],
    [0, 5],
    [-0.5, -3],
  ])('%d dB and %d° of IQ imbalance give the textbook image', (gainDb, degrees) => {
    const samples = samplesOf(`FM CW cf 10 pw 10 iq_gain ${gainDb} iq_phase ${degrees}`);
    const gain = 10 ** (gainDb / 20);
    const cross = 2 * gain * Math.cos((degrees * Math.PI) / 180);
    expect(db(tonePower(samples, -0.1) / tonePower(samples, 0.1))).toBeCloseTo(
      db((1 + gain ** 2 - cross) / (1 + gain ** 2 + cross)),
      2,
    );
    expect(meanPower(samples)).toBeCloseTo(1, 4);
  });

  test('DC is measured against the noise, or against the pulse without noise', () => {
    expect(db(tonePower(samplesOf('FM CW cf 10 pw 10 dc -20'), 0))).toBeCloseTo(-20, 2);
    expect(db(tonePower(samplesOf('FM CW cf 10 pw 100 snr 30 dc 10'), 0))).toBeCloseTo(-20, 1);
  });

  test('it clips, and each bit is worth 6 dB', () => {
    const chirp = 'FM LFM cf 10 B 7 pw 100';
    expect(Math.max(...samplesOf(`${chirp} clip -6.0206`))).toBeCloseTo(0.5, 5);
    expect(new Set(samplesOf(`${chirp} bits 3`).filter((value) => value !== 0)).size).toBe(8);
    const clean = samplesOf(chirp);
    for (const bits of [6, 12]) {
      const error = samplesOf(`${chirp} bits ${bits}`).map((value, index) => value - clean[index]);
      expect(Math.abs(-db(meanPower(error)) - (6.02 * bits + 1.76))).toBeLessThan(0.4);
    }
  });
});
