import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { comparePulses } from '../../../src/analysis/scoring/compare.js';
import { areTwins } from '../../../src/analysis/scoring/twins.js';

const MHZ = 1e6;
const part = (type, values = {}) => ({ type, cf: 20 * MHZ, sweep: type === 'P2' ? 'down' : 'up', ...values });
const pulse = (...parts) => ({ parts, pw: 50e-6 });
const down = { sweep: 'down' };
const lfm = part('LFM', { B: 5 * MHZ });
const sin = part('Sin', { B: 4 * MHZ, T: 20e-6, phase: 0 });
const costas = part('Costas', { FH: MHZ, Code: [2, 4, 3, 1] });
const t3 = part('T3', { seg_num: 2, phasestate_num: 2, deltaF: 3 * MHZ });

/** As a measurement would give it. */
function blurred({ parts, pw }) {
  const blur = (value) => value && value * 1.002;
  const blurPart = (one) => ({
    ...one,
    cf: one.cf + 700,
    ...Object.fromEntries(
      ['B', 'T', 'FH', 'deltaF'].filter((name) => name in one).map((name) => [name, blur(one[name])]),
    ),
  });
  return { parts: parts.map(blurPart), pw: pw + 2e-8 };
}

describe('twins', () => {
  test.each([
    ['T1 of one segment and CW', pulse(part('T1', { seg_num: 1, phasestate_num: 2 })), pulse(part('CW'))],
    [
      'T2 and Barker 2',
      pulse(part('T2', { seg_num: 2, phasestate_num: 2 })),
      pulse(part('Barker', { code_length: 2 })),
    ],
    ['T1 and Frank 2', pulse(part('T1', { seg_num: 2, phasestate_num: 2 })), pulse(part('Frank', { code_length: 2 }))],
    [
      'Barker and its bits inverted',
      pulse(part('Barker', { code_length: 5 })),
      pulse(part('Binary', { Code: [1, 1, 1, 0, 1] })),
    ],
    ['both sweeps of a two-state code', pulse(t3), pulse({ ...t3, ...down })],
    ['Sin swept down and half a period on', pulse({ ...sin, ...down }), pulse({ ...sin, phase: 180 })],
    ['Costas swept down and its mirror', pulse({ ...costas, ...down }), pulse({ ...costas, Code: [3, 1, 2, 4] })],
    ['Costas and Step', pulse(costas), pulse({ ...costas, type: 'Step' })],
    [
      'Step codes on different carriers',
      pulse(part('Step', { FH: MHZ, Code: [2, 3, 2] })),
      pulse(part('Step', { cf: 20.5 * MHZ, FH: MHZ, Code: [1, 2, 1] })),
    ],
    [
      'up then down, and Tri',
      pulse(lfm, { ...lfm, ...down }, lfm),
      pulse(part('Tri', { B: 5 * MHZ, T: 100e-6 / 3, phase: 0 })),
    ],
    ['a product in either order', pulse(lfm, costas), pulse(costas, { ...lfm, cf: 0 })],
  ])('%s', (_, a, b) => {
    expect(areTwins(a, b)).toBe(true);
    for (const [truth, answer] of [
      [a, b],
      [b, a],
    ]) {
      const { exact, values } = comparePulses(truth, blurred(answer));
      expect(exact).toBe(true);
      expect(values.find(({ name }) => name === 'cf').error).toBeCloseTo(700, 0);
    }
  });

  test.each([
    ['LFM and CW', pulse(lfm), pulse(part('CW'))],
    ['CW and a narrow LFM', pulse(part('CW')), pulse({ ...lfm, B: 20e3 })],
    ['LFM and NLFM', pulse(lfm), pulse({ ...lfm, type: 'NLFM', alpha: 0.3 })],
    ['Sin and Tri', pulse(sin), pulse({ ...sin, type: 'Tri', phase: 90 })],
    ['P3 and P4', pulse(part('P3', { code_length: 16 })), pulse(part('P4', { code_length: 16 }))],
    ['T3 and T4', pulse(t3), pulse({ ...t3, type: 'T4' })],
    ['a product and one of its parts', pulse(lfm, costas), pulse(lfm)],
    ['a sequence in the other order', pulse(lfm, sin), pulse(sin, lfm)],
  ])('%s differ', (_, a, b) => {
    expect(comparePulses(a, b)).toMatchObject({ typeRight: false, exact: false });
  });

  test('P1 and P2 are accepted for each other only at one even order and sweep', () => {
    const judge = (order, values) =>
      comparePulses(pulse(part('P1', { code_length: order })), pulse(part('P2', { code_length: 6, ...values })));
    expect(judge(6, { sweep: 'up' })).toMatchObject({ exact: true, twin: true });
    expect(judge(6, down).typeRight).toBe(false);
    expect(judge(8, { sweep: 'up' }).typeRight).toBe(false);
  });

  test('one wrong bit of a code is never a twin', () => {
    const codes = fc.array(fc.integer({ min: 0, max: 1 }), { minLength: 3, maxLength: 1024, size: 'max' });
    fc.assert(
      fc.property(codes, fc.nat(), (Code, at) => {
        const wrong = Code.with(at % Code.length, 1 - Code[at % Code.length]);
        const comparison = comparePulses(pulse(part('Binary', { Code })), pulse(part('Binary', { Code: wrong })));
        expect(comparison).toMatchObject({ typeRight: true, exact: false, codeRight: false });
      }),
      { numRuns: 25 },
    );
  });
});

describe('errors', () => {
  test('a wrong sweep or order keeps the type', () => {
    expect(comparePulses(pulse(lfm), pulse({ ...lfm, ...down }))).toMatchObject({ typeRight: true, exact: false });
    const frank = (code_length) => pulse(part('Frank', { code_length }));
    const { integersRight, values } = comparePulses(frank(4), frank(6));
    expect(integersRight).toBe(false);
    expect(values.at(-1)).toMatchObject({ name: 'code_length', error: 2 });
  });

  test('a wrong type still has the errors of the values that it shares', () => {
    const { values } = comparePulses(pulse(sin), pulse({ ...lfm, sigma: { B: 3 } }));
    expect(values.map(({ name, error, sigma }) => [name, error, sigma])).toEqual([
      ['cf', 0, undefined],
      ['B', MHZ, 3],
      ['T', undefined, undefined],
      ['phase', undefined, undefined],
    ]);
  });

  test('phase wraps round', () => {
    expect(comparePulses(pulse(sin), pulse({ ...sin, phase: 358 })).values.at(-1).error).toBe(-2);
  });

  test('a miss is wrong in every way', () => {
    expect(comparePulses(pulse(costas), pulse())).toMatchObject({ typeRight: false, codeRight: false });
  });
});
