import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HYBRID_TAGS, MODULATION_NAMES, modulationOf } from '../../grammar/catalogue.js';
import { costasCodes } from '../../grammar/costas.js';
import { Automaton } from '../../src/compiler/backward/automaton.js';
import { pulseOf, tokensOf } from '../../src/compiler/backward/sentence-tokens.js';
import { absoluteVocabulary, relativeVocabulary } from '../../src/compiler/backward/vocabulary.js';
import { compile } from '../../src/compiler/compile.js';
import { printPulse } from '../../src/compiler/print-pulse.js';
import { isValidPulse } from '../../src/compiler/validity.js';
import { Random } from '../../src/dsp/random.js';

const vocabulary = relativeVocabulary();
const FRAME = { centerHz: 20e6, widthHz: 1e6, startS: 0, durationS: 1e-3 };
const TIMING = { at: 0, pw: 1e-3 };

function randomWalk(automaton, random) {
  let { state, forced } = automaton.start;
  const ids = [...forced];
  while (state.choices.length > 0) {
    const token = random.pick(state.choices);
    ({ state, forced } = state.advance(token));
    ids.push(token, ...forced);
  }
  return ids;
}

describe.each([
  ['relative', vocabulary, FRAME],
  ['absolute', absoluteVocabulary(), { ...FRAME, centerHz: 0, durationS: 1e-6 }],
])('with the %s vocabulary', (_, words, frame) => {
  test('every random walk ends, in a sentence that the checker accepts', () => {
    const automaton = new Automaton(words);
    const types = new Set();
    for (let walk = 0; walk < 400; walk++) {
      const ids = randomWalk(automaton, new Random(5, walk));
      expect(words.words[ids.at(-1)]).toBe('<end>');
      const { pulse } = pulseOf(words, ids, frame, TIMING);
      const text = printPulse(pulse);
      expect(
        compile(text).diagnostics.filter(({ severity }) => severity === 'error'),
        text,
      ).toEqual([]);
      for (const part of pulse.parts) types.add(part.type);
    }
    expect([...types].sort()).toEqual([...MODULATION_NAMES].sort());
  });
});

function randomPart(random, family, cf) {
  const type = random.pick(MODULATION_NAMES.filter((name) => modulationOf(name).family === family));
  const { parameters, code, mirror } = modulationOf(type);
  const states = random.integer(2, 8);
  const entries = (low, high) => Array.from({ length: random.integer(1, 16) }, () => random.integer(low, high));
  const codes = { steps: entries(1, 16), bits: entries(0, 1), states: entries(0, states - 1) };
  const values = {
    B: random.uniform(1e4, 1e6),
    FH: random.uniform(1e4, 1e5),
    deltaF: random.uniform(1e4, 1e6),
    T: random.uniform(2e-5, 2e-3),
    alpha: random.uniform(0.1, 1.5),
    phase: random.uniform(-90, 270),
    code_length: random.integer(1, 32),
    seg_num: random.integer(1, 16),
    phasestate_num: states,
    Code: code === 'costas' ? random.pick(costasCodes(random.integer(1, 13))) : codes[code],
  };
  const sweep = mirror === 'same' ? 'up' : random.pick(['up', 'down']);
  return { type, cf, ...Object.fromEntries(parameters.map((name) => [name, values[name]])), sweep };
}

const roughly = (value) =>
  JSON.stringify(value, (_, entry) => (typeof entry === 'number' ? entry.toPrecision(8) : entry));

test("every valid sentence within the model's ranges is accepted, and its tokens give it back", () => {
  const automaton = new Automaton({ ...vocabulary, skipForced: false });
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom('FM', 'PM', 'FC', ...HYBRID_TAGS), (seed, form) => {
      const random = new Random(seed);
      const families = form.split('-');
      const carriers = [random.uniform(19.5e6, 20.5e6), random.uniform(19.5e6, 20.5e6)];
      const parts = families.map((family, index) =>
        randomPart(random, family, carriers[family === families[0] ? index : 0]),
      );
      const timed = { pulse: { parts, pw: random.uniform(1e-4, 1e-3) }, startS: random.uniform(0, 5e-4) };
      fc.pre(isValidPulse(timed.pulse));
      const ids = tokensOf(vocabulary, timed, FRAME).map(({ id }) => id);
      const last = ids.reduce((state, id) => state.advance(Math.round(id)).state, automaton.start.state);
      expect(last.choices).toHaveLength(0);
      expect(roughly(pulseOf(vocabulary, ids, FRAME, TIMING))).toBe(roughly(timed));
    }),
    { numRuns: 400 },
  );
});

/** The words and whole numbers that may follow a prefix, in which `~` stands for any real value. */
function after(prefix, words = vocabulary) {
  const spellings = [...words.words, ...words.integers.map(String), ...Array(words.levels).fill('~')];
  let { state } = new Automaton({ ...words, skipForced: false }).start;
  for (const word of prefix.split(' '))
    state = state.advance(spellings.lastIndexOf(word) - (word === '~' ? 100 : 0)).state;
  return Array.from(state.choices, (token) => spellings[token]).join(' ');
}

test.each([
  ['FC', 'Costas Step'],
  ['FM-FC FM CW cf ~', 'FC'],
  ['PM-PM', 'PM'],
  ['PM Barker cf ~ code_length', '2 3 4 5 7 11 13'],
  ['PM P2 cf ~ code_length', '2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32'],
  ['PM Poly cf ~ phasestate_num 3 Code', '0 1 2'],
  ['FC Costas cf ~ FH ~ Code 7 6 2 10 1 4 8 9 11 5', '3'],
  ['FC Costas cf ~ FH ~ Code 7 6 2 10 1 4 8 9 11 5 3', 'sweep'],
])('after "%s" the mask leaves %s', (prefix, expected) => {
  expect(after(prefix)).toBe(expected);
});

test('a hop that would repeat a displacement is masked', () => {
  expect(() => after('FC Costas cf ~ FH ~ Code 1 2 3')).toThrow('masked');
});

test('a model from before a modulation was added never says it', () => {
  const older = { ...vocabulary, words: vocabulary.words.filter((word) => word !== 'NLFM' && word !== 'alpha') };
  expect(after('FM', older)).toBe('CW LFM Sin Tri');
});
