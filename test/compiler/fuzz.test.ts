import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SETTING_NAMES, SETTINGS } from '../../grammar/settings.js';
import { WORDS } from '../../grammar/words.js';
import { compile } from '../../src/compiler/compile.js';
import { format } from '../../src/compiler/format/format.js';
import { bandOf } from '../../src/compiler/pulse.js';
import { renderDiagnostics } from '../../src/compiler/render-diagnostics.js';
import { holdsBand } from '../../src/compiler/tuning.js';
import { isValidPulse } from '../../src/compiler/validity.js';
import { drawPulse } from '../../src/synth/draw-pulse.js';
import { Draws } from '../../src/synth/draws.js';
import { SHIPPED } from './helpers.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 1500);
const NUMBERS = [
  '0',
  '1',
  '2',
  '3',
  '-1',
  '.5',
  '13',
  '50',
  '1e3',
  '1e-9',
  '1e400',
  '2..9',
  '1..4 step 2',
  '[1, 2]',
  '3/N',
];
const MARKS = [
  '{',
  '}',
  '[',
  ']',
  ',',
  '..',
  '\n',
  '\n',
  '# note\n',
  '"x"',
  '"',
  'µ',
  '📡',
  '-',
  'constructor',
  '__proto__',
];
const piece = fc.oneof(
  fc.constantFrom(...Object.values(WORDS).flat()),
  fc.constantFrom(...NUMBERS),
  fc.constantFrom(...MARKS),
  fc.constantFrom(...SETTING_NAMES.map((name) => `${name} ${SETTINGS[name].example}`)),
);

/** Each block or line of what ships, without the comments. */
const SEEDS = SHIPPED.flatMap(({ text }) =>
  compile(text).statements.map(({ node }) => text.slice(node.start, node.end)),
);
const mutated = fc
  .tuple(fc.constantFrom(...SEEDS), fc.array(fc.tuple(fc.nat(), fc.nat(1), piece), { minLength: 1, maxLength: 3 }))
  .map(([seed, edits]) => {
    const words = seed.split(/ +/);
    for (const [at, removed, added] of edits) words.splice(at % (words.length + 1), removed, added);
    return words.join(' ');
  });
const soup = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(' '));

function checkDraws(block) {
  const signals =
    block.kind === 'dataset' ? block.classes.flatMap((one) => one.signals) : (block.signals ?? [block.signal]);
  for (const [index, signal] of signals.entries()) {
    const pulse = drawPulse(signal.pulse, new Draws([index]));
    expect(isValidPulse(pulse, block.receiver.sampleRateHz)).toBe(true);
    if (!signal.train?.agility) expect(holdsBand(block.receiver, bandOf(pulse))).toBe(true);
  }
}

function checkInvariants(text) {
  const compilation = compile(text);
  const { diagnostics, statements, program, hasErrors, comments } = compilation;
  for (const { start, end, message } of diagnostics) {
    expect(start >= 0 && start <= end && end <= text.length, message).toBe(true);
    expect(message).not.toMatch(/undefined|NaN|\[object/);
  }
  renderDiagnostics([compilation]);
  const formatted = format(compilation);
  if (formatted !== undefined) {
    const again = compile(formatted);
    expect(format(again)).toBe(formatted);
    expect(again.comments.length).toBe(comments.length);
    if (!hasErrors) expect(again.program).toEqual(program);
  }
  if (hasErrors) return;
  expect(JSON.parse(JSON.stringify(program))).toEqual(program);
  for (const { block } of statements) checkDraws(block);
}

test.each([
  ['specs with a few slips', mutated],
  ['words in any order', soup],
  ['any characters', fc.string({ unit: 'binary', maxLength: 60 })],
])('%s: nothing crashes, formatting keeps the meaning, and what passes draws valid pulses', (_, texts) => {
  fc.assert(fc.property(texts, checkInvariants), { numRuns: RUNS });
});

test('compiling only what each edit touches gives what compiling the whole text does', () => {
  const plain = (tokens) =>
    tokens.filter(({ tokenType }) => tokenType.name !== 'Newline').map(({ tokenType, ...rest }) => rest);
  const summaryOf = ({ items, tokens, comments, diagnostics, program }) =>
    JSON.stringify([items, plain(tokens), plain(comments), diagnostics, program]);
  const files = fc.array(
    fc.constantFrom(
      ...SEEDS.filter(({ length }) => length < 200),
      '# a note',
      '',
      'fs 30',
      'use pc2 cf 9',
      'scene s { emit lfm10 B 3 }',
    ),
    {
      minLength: 3,
    },
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.oneof(piece, fc.constantFrom('', ' ', '\r', '\n{'))), {
    maxLength: 6,
  });
  fc.assert(
    fc.property(files, fc.constantFrom('\n', '\r\n'), edits, (lines, ending, changes) => {
      let syntax = compile(lines.join(ending));
      for (const [at, removed, added] of changes) {
        const offset = at % (syntax.text.length + 1);
        const text = syntax.text.slice(0, offset) + added + syntax.text.slice(offset + removed);
        syntax = compile(text, { previous: syntax });
        expect(summaryOf(syntax)).toBe(summaryOf(compile(text)));
      }
    }),
    { numRuns: RUNS / 10 },
  );
});
