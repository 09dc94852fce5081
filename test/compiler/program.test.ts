import { describe, expect, test } from 'vitest';
import { compile, compileOrThrow, statementAt } from '../../src/compiler/compile.js';
import { LIMITS } from '../../src/compiler/limits.js';
import { selectBlocks, selectDataset } from '../../src/compiler/select.js';
import { errorsOf, hostOf } from './helpers.js';

const firstOf = (text, options = {}) => compileOrThrow(text, options).sentences[0];
const partOf = (text, option = 0) => firstOf(text).signal.pulse.parts[0].options[option];
const lastBlock = (text, options = {}) => compileOrThrow(text, options).blocks.at(-1);

describe('values', () => {
  test.each([
    ['1..5GHz', { kind: 'range', low: 1e9, high: 5e9 }],
    ['500kHz..2MHz log per pulse', { kind: 'range', low: 5e5, high: 2e6, log: true, per: 'pulse' }],
    ['1..10 step 4', { kind: 'range', low: 1e6, high: 9e6, step: 4e6 }],
    ['[1, 2..3]kHz', { kind: 'choice', options: [1e3, { kind: 'range', low: 2e3, high: 3e3 }] }],
    ['3..3', 3e6],
  ])('cf %s', (text, expected) => expect(partOf(`FM CW cf ${text}`).cf).toEqual(expected));

  test('a step reaches the end of its range despite rounding', () => {
    expect(firstOf('FM CW cf 1 pw 0.5..2.5 step 0.1').signal.pulse.pw.high).toBe(2.5e-6);
  });

  test('whole-number ranges keep only what each modulation has', () => {
    const text = 'PM [P1, P2, Barker] cf 1 code_length 3..9';
    expect([0, 1, 2].map((option) => partOf(text, option).code_length)).toEqual([
      { kind: 'range', low: 3, high: 9, step: 1 },
      { kind: 'range', low: 4, high: 8, step: 2 },
      { kind: 'choice', options: [3, 4, 5, 7] },
    ]);
    expect(partOf('PM P2 cf 1 code_length 3..15 step 3').code_length).toMatchObject({ low: 6, high: 12, step: 6 });
    expect(errorsOf('PM P2 cf 1 code_length 3..9 step 2')).toHaveLength(1);
  });

  test('a bare prf is in Hz', () => {
    expect(firstOf('FM CW cf 1 prf 700 900').signal.train.repetition).toEqual({ kind: 'prf', values: [700, 900] });
  });
});

describe('the receiver', () => {
  test.each([
    ['FM LFM cf 0 B 8 fs 10', true],
    ['FM LFM cf 1 B 8 fs 10', true],
    ['FM LFM cf 2 B 8 fs 10', false],
    ['FM LFM cf -2 B 8 fs 10', false],
    ['FM CW cf 51 center 0', false],
    ['PM Barker cf 5 code_length 13 fs 10', true],
    ['PM T3 cf 0 seg_num 1 phasestate_num 2 deltaF 6 fs 10', false],
    ['PM T3 cf 3 seg_num 1 phasestate_num 2 deltaF 6 sweep down fs 10', true],
    ['FM LFM cf 0 B 8 FC Costas FH 1 Code 2 4 3 1 fs 10', false],
    ['FC Costas cf 0 FH 0.5..10/N Code random 4..12 fs 10', true],
    ['FC Costas cf 0 FH 0.5..1 Code random 4..12 fs 10', false],
    ['FM CW cf 4 pri 1ms agility -2 2 fs 10', false],
    ['FM CW cf 4 doppler 2 fs 10', false],
    ['FM CW cf 4 offset 0..2 fs 10', false],
    ['scene s { fs 10 duration 1ms interferer LTE cf 1 B 10 snr 0 }', false],
  ])('%s fits: %s', (text, fits) => {
    expect(errorsOf(text)).toEqual(fits ? [] : [expect.stringContaining('would alias')]);
  });

  test('is tuned to fit only where the user stated none', () => {
    expect(firstOf('FM LFM cf 45 B 10').receiver).toEqual({ sampleRateHz: 100e6, centerHz: 0, tunedToFit: false });
    expect(firstOf('FM LFM cf 100 B 10').receiver).toEqual({ sampleRateHz: 100e6, centerHz: 100e6, tunedToFit: true });
    expect(firstOf('FM LFM cf 9GHz B 400').receiver).toMatchObject({ sampleRateHz: 500e6, centerHz: 9e9 });
    expect(errorsOf('FM LFM cf 100 B 10', { sampleRateHz: 100e6 })).toHaveLength(1);
  });

  test("the caller's receiver overrides that of the picked block alone", () => {
    const text = 'waveform a { FM CW cf 30 fs 10 }\nwaveform b { FM CW cf 3GHz }';
    const { blocks } = compileOrThrow(text, { name: 'a', sampleRateHz: 80e6 });
    expect(blocks.map(({ receiver }) => receiver.sampleRateHz)).toEqual([80e6, 100e6]);
  });

  test('sentences that are laid together share one', () => {
    const blocks = selectBlocks(compileOrThrow('FM LFM cf 1000 B 10\nFM LFM cf 1040 B 10'));
    expect(blocks.map(({ receiver }) => receiver.centerHz)).toEqual([1020e6, 1020e6]);
    expect(() => selectBlocks(compileOrThrow('FM CW cf 1 fs 10\nFM CW cf 1 fs 20'))).toThrow('different receivers');
  });
});

describe('blocks', () => {
  test('a class overrides its waveform, which overrides the dataset', () => {
    const { classes } = lastBlock(`waveform w { FM CW cf 1 pw 2 rise 0.1 fs 5 }
      dataset d { pw 1 rise 0.3 snr 3 bits 8 class a { use w pw 4 bits 4 } class b { FM CW cf 1 } }`);
    expect(classes[0]).toMatchObject({
      signals: [{ pulse: { pw: 4e-6 }, channel: { rise: 1e-7 }, snr: 3 }],
      frontEnd: { bits: 4 },
    });
    expect(classes[1]).toMatchObject({
      signals: [{ pulse: { pw: 1e-6 }, channel: { rise: 3e-7 } }],
      frontEnd: { bits: 8 },
    });
  });

  test('a reference overrides parameters and rival settings', () => {
    const text = 'waveform w { FM LFM cf 1 B 2 PM P1 cf 1 code_length 3 pri 100 }\nuse w cf 7 code_length 5 prf 2kHz';
    const { pulse, train } = firstOf(text).signal;
    expect(pulse.parts.map(({ options }) => options[0])).toMatchObject([{ cf: 7e6, B: 2e6 }, { code_length: 5 }]);
    expect(train.repetition).toEqual({ kind: 'prf', values: [2000] });
  });

  test('a setting after an emit is its own, unless it has it already or cannot take it', () => {
    const scene = lastBlock('scene s { emit FM CW cf 1 emit FM CW cf 2 snr 5 snr 9 duration 1ms }');
    expect(scene.signals.map(({ snr }) => snr)).toEqual([9, 5]);
    expect(scene.duration).toBe(1e-3);
  });

  test('a dataset can start from another', () => {
    const mine = lastBlock(`dataset base { count 5 snr 1 class a { FM CW cf 1 } class b { FM CW cf 2 } }
      dataset mine { use base snr 2 class b weight 3 { noise } }`);
    expect(mine).toMatchObject({
      count: 5,
      length: 6000,
      classes: [{ signals: [{ snr: 2 }] }, { weight: 3, signals: [] }],
    });
  });

  test('a train must fit its example to the sample', () => {
    const text = (length) => `dataset d { length ${length} class a { FM CW cf 1 pw 1 pri 2 4 pulses 4 at 0..1 } }`;
    expect([errorsOf(text(1000)).length, errorsOf(text(999)).length]).toEqual([0, 1]);
  });

  test('commands pick a scene before its waveforms, and ask when there are two', () => {
    const text = 'waveform w { FM CW cf 1 }\ndataset d { class a { use w } }\nscene s { emit w }';
    expect(selectBlocks(compileOrThrow(text))[0].name).toBe('s');
    expect(selectDataset(compileOrThrow(text)).name).toBe('d');
    expect(() => selectBlocks(compileOrThrow(`${text}\nscene t { emit w }`))).toThrow('--name');
    expect(statementAt(compile(text), text.indexOf('class')).block.name).toBe('d');
  });
});

describe('imports', () => {
  const host = hostOf({
    lib: 'waveform w { FM CW cf 1 }',
    twin: 'waveform w { FM CW cf 2 }',
    bad: 'FM',
    a: 'import "b"',
    b: 'import "a"',
  });

  test("bring in a file's blocks, which the importer's own can hide and build on", () => {
    const block = lastBlock('import "lib"\nimport "lib"\nwaveform w { use w pw 3 }', { host });
    expect(block.signal.pulse).toMatchObject({ pw: 3e-6, parts: [{ options: [{ cf: 1e6 }] }] });
  });

  test.each([
    ['import "none"\nuse w', 'no file none'],
    ['import "bad"', 'bad has errors'],
    ['import "a"', 'a has errors'],
    ['import "lib"\nimport "twin"\nuse w', 'w is in two imports: lib and twin'],
  ])('%j', (text, message) => expect(errorsOf(text, { host })).toEqual([message]));

  test('a circle is named', () => expect(() => compileOrThrow('import "a"', { host })).toThrow('goes in a circle'));
});

describe('limits', () => {
  const chain = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

  test.each([
    ['nesting', `FM CW cf ${'['.repeat(100_000)}`, 'nest more than'],
    ['braces', `dataset d {${' class a {'.repeat(50_000)}`, 'nest more than'],
    ['random codes', `PM Binary cf 1 Code ${'random '.repeat(50_000)}4`, 'takes one value'],
    ['size', ' '.repeat(LIMITS.sourceCharacters + 1), 'at most'],
    ['words', ','.repeat(LIMITS.words + 1), 'at most'],
    ['code length', `PM Binary cf 1 Code ${'0'.repeat(LIMITS.codeLength + 1)}`, 'at most'],
    ['Costas length', `FC Costas cf 1 FH 1 Code ${'1 '.repeat(LIMITS.costasLength + 1)}`, 'at most'],
    ['chips', 'PM Frank cf 1 code_length 100000', 'the limit is'],
    ['parts', 'FM CW cf 1 '.repeat(LIMITS.parts + 1), 'at most'],
    ['pulses', 'FM CW cf 1 pri 1ms pulses 1e6 bursts 1e6', 'at most'],
    ['numbers', 'FM CW cf 1e999', 'at most'],
    ['references', chain(5000, (index) => `waveform w${index} { use w${index + 1} }`), 'deep'],
  ])('%s', (_, text, message) => expect(errorsOf(text)[0]).toContain(message));

  test('imports', () => {
    const host = { ...hostOf({}), read: (path) => `import "${path}x"` };
    expect(() => compileOrThrow('import "x"', { host })).toThrow('deep');
  });

  test('diagnostics', () => expect(errorsOf('FM LFM\n'.repeat(5000))).toHaveLength(LIMITS.diagnostics));
});
