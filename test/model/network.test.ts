import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadNetwork } from '../../src/model/network.js';
import { sig2textTask, teacherForced } from '../../src/model/networks/sig2text.js';
import { openGraph } from '../../src/model/runtime.js';
import { batched } from '../../src/model/task.js';
import { trace } from '../../src/model/trace/trace.js';
import { borrowedWeights, layoutOf, randomWeights } from '../../src/model/training/layout.js';
import { loadWeights, saveModel } from '../../src/model/training/save-model.js';
import { scratchFolder } from '../run-cli.js';
import { randomBatch, relativeError, TINY, TINY_PAPER } from './tiny.js';

const VOCABULARY = { words: ['a'], integers: [], levels: TINY.vocabularySize - 1 };

async function savedModel(architecture) {
  const folder = scratchFolder();
  const task = sig2textTask(architecture);
  const layout = await layoutOf(task);
  const weights = randomWeights(layout, 3);
  await saveModel(
    folder,
    { task, layout, weights },
    { kind: 'sig2text', architecture, vocabulary: VOCABULARY, frontEnd: architecture },
  );
  return { folder, task, layout, weights };
}

test.each([TINY, TINY_PAPER])('cached steps match teacher forcing as beams change places', async (architecture) => {
  const { folder, task } = await savedModel(architecture);
  const network = await loadNetwork(folder);
  const named = await loadWeights(folder, network.record);
  const graph = {
    inputs: batched(task.inputs, 1),
    run: (weight, batch) => ({ all: teacherForced(weight, architecture, batch) }),
  };
  const forced = await openGraph(await trace(graph, { valuesOf: (name) => named.get(name) }));
  const example = await randomBatch(architecture, 1);
  const { steps, vocabularySize } = architecture;
  const row = (values, index) => values.subarray(index * vocabularySize, (index + 1) * vocabularySize);
  const padded = (list) => Int32Array.from({ length: steps }, (_, step) => list[step] ?? 0);
  const cueOf = (token) => (3 * token) % vocabularySize;

  const decoding = await network.encode(example.image, example.context);
  let sentences = [[]];
  for (const [step, parents] of [[0], [0, 0, 0], [2, 0, 2], [1, 2], [1, 1, 0]].entries()) {
    const tokens = parents.map((_, beam) => (2 * step + 3 * beam) % vocabularySize);
    sentences = parents.map((parent, beam) => [...sentences[parent], tokens[beam]]);
    const cached = await decoding.step(tokens, tokens.map(cueOf), parents);
    for (const [beam, sentence] of sentences.entries()) {
      const { all } = await forced.run({ ...example, tokens: padded(sentence), cues: padded(sentence.map(cueOf)) });
      expect(relativeError(row(cached, beam), row(all, step))).toBeLessThan(1e-5);
    }
  }
  await expect(decoding.step([0], [0], [0])).rejects.toThrow('at most 3 beams for 5 steps');
});

test('every weight comes back from the ONNX files, to half precision', async () => {
  const { folder, layout, weights } = await savedModel(TINY);
  const named = await loadWeights(folder, (await loadNetwork(folder)).record);
  expect(relativeError(borrowedWeights(layout, named), weights)).toBeLessThan(2 ** -11);
  const wider = await layoutOf(sig2textTask({ ...TINY, feedForward: 16 }));
  expect(() => borrowedWeights(wider, named)).toThrow(/no weight \S+feed\S+ of shape 16 × 8/);
});

test.each([
  [{ version: 2 }, 'format version 2, and this release reads up to 1'],
  [{ format: 'other' }, 'not in the sig2text-model format'],
  [{ vocabulary: undefined }, 'has no vocabulary'],
  [{ kind: 'detector' }, 'holds a detector model'],
  [{ vocabulary: { ...VOCABULARY, levels: 20 } }, 'its vocabulary has size 21, where its network has 11'],
  [{ frontEnd: { views: [{ frames: 2, bins: 2 }] } }, 'its front end has size 4'],
  [{ architecture: { ...TINY, beams: 4 } }, 'its architecture has size'],
])('a folder with %o is refused by name', async (change, message) => {
  const { folder } = await savedModel(TINY);
  const path = join(folder, 'model.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
  await expect(loadNetwork(folder)).rejects.toThrow(message);
});

test('a missing or damaged file is named', async () => {
  await expect(loadNetwork(scratchFolder())).rejects.toThrow('it has no model.json');
  const { folder } = await savedModel(TINY);
  writeFileSync(join(folder, 'decoder.onnx'), 'not a graph');
  await expect(loadNetwork(folder)).rejects.toThrow(/cannot load .*decoder\.onnx/);
});
