import { expect, test } from 'vitest';
import { Automaton } from '../../src/compiler/backward/automaton.js';
import { firstLevel, relativeVocabulary, vocabularySize } from '../../src/compiler/backward/vocabulary.js';
import { beamSearch } from '../../src/model/beam-search.js';

const vocabulary = relativeVocabulary();
const size = vocabularySize(vocabulary);
const spellings = [...vocabulary.words, ...vocabulary.integers.map(String)];

/** Decodes under a network that always gives the same probabilities, with every real value between levels 40 and 41. */
async function decode(probabilities, width = 3) {
  const row = new Float32Array(size).fill(-30);
  for (const [word, probability] of Object.entries(probabilities)) row[spellings.indexOf(word)] = Math.log(probability);
  row.set([Math.log(0.75), Math.log(0.25)], firstLevel(vocabulary) + 40);
  const step = async (tokens) => Float32Array.from({ length: tokens.length * size }, (_, index) => row[index % size]);
  const sentences = await beamSearch(new Automaton(vocabulary), step, width, 28);
  return sentences.map(({ ids, logProbability }) => ({
    text: ids.map((id) => spellings[id] ?? (id - firstLevel(vocabulary)).toFixed(2)).join(' '),
    probability: Math.exp(logProbability),
  }));
}

test('sentences come likeliest first, with real values between levels and at no cost', async () => {
  const [first, second] = await decode({ FM: 1, LFM: 0.7, CW: 0.3, down: 1 });
  expect(first.text).toBe('FM LFM cf 40.25 B 40.25 sweep down at 40.25 pw 40.25 <end>');
  expect(second.text).toBe('FM CW cf 40.25 at 40.25 pw 40.25 <end>');
  expect([first.probability, second.probability]).toEqual([expect.closeTo(0.7), expect.closeTo(0.3)]);
});

test("the mask overrules the network's favourite", async () => {
  const [first] = await decode({ PM: 1, Barker: 1, 12: 0.9, 13: 0.1 });
  expect(first.text).toContain('Barker cf 40.25 code_length 13');
});

test('variants of one type leave room for another type', async () => {
  const sentences = await decode({ PM: 1, P4: 0.8, P3: 0.2, up: 1, 30: 0.34, 31: 0.33, 32: 0.33 });
  expect(sentences.map(({ text }) => text.split(' ')[1])).toEqual(['P4', 'P4', 'P3']);
});
