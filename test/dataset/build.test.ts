import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildDataset, mergeDataset } from '../../src/dataset/build.js';
import { DatasetFolder } from '../../src/io/dataset-folder.js';
import { drawExample } from '../../src/synth/example.js';
import { CLI, scratchFolder, sig2text } from '../run-cli.js';
import { datasetOf, range } from '../synth/measure.js';

const SMALL = datasetOf(`count 30 length 300 snr 0..10 pw 1..2 split train 80% split test 20%
  class lfm { FM LFM cf 10..20 B 2..10 } class train { FM CW cf 5 pw 0.2 pri 0.7 } class quiet { noise }`);

const sha256 = (path) => createHash('sha256').update(readFileSync(path)).digest('hex');
const contentsOf = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, sha256(join(folder, name))]));

async function built(options = {}) {
  const folder = scratchFolder();
  return { folder, ...(await buildDataset(SMALL, folder, options)) };
}

test.each(['npy', 'sigmf', 'hdf5'])(
  'a dataset in %s reads back as it was drawn, and its hashes are true',
  async (storage) => {
    const { folder, manifest } = await built({ storage, spectrogram: { frames: 4, bins: 16 } });
    const { 'manifest.json': _, ...files } = contentsOf(folder);
    expect(Object.assign({}, ...manifest.shards.map((shard) => shard.sha256))).toEqual(files);
    const stored = new DatasetFolder(folder);
    for (const index of range(30).reverse()) {
      const { samples, className, split, pulses } = drawExample(SMALL, index);
      const sent = pulses.map(({ pulse, startS, snrDb }) => ({ pulse, startS, snrDb }));
      expect(await stored.example(index)).toMatchObject({ samples, className, split, pulses: sent, sampleRateHz: 1e8 });
    }
    if (storage === 'hdf5') await setTimeout(1100);
    expect(contentsOf((await built({ storage, spectrogram: { frames: 4, bins: 16 } })).folder)).toEqual(
      contentsOf(folder),
    );
  },
);

test.each([3, 11])('%d shares, at once and in one folder, give the same files as one run', async (count) => {
  const folder = scratchFolder();
  await Promise.all(range(count).map((index) => buildDataset(SMALL, folder, { shard: { index, count } })));
  expect(new DatasetFolder(folder).manifest.complete).toBe(true);
  await mergeDataset(SMALL, folder);
  expect(contentsOf(folder)).toEqual(contentsOf((await built()).folder));
});

test('a merge names the shards that are missing or damaged, and a rerun makes only those', async () => {
  const { folder } = await built();
  const whole = contentsOf(folder);
  rmSync(join(folder, 'shard-00001.jsonl'));
  truncateSync(join(folder, 'shard-00004.npy'), 1000);
  await expect(new DatasetFolder(folder).example(17)).rejects.toThrow(/shard-00004.npy/);
  await expect(mergeDataset(SMALL, folder)).rejects.toThrow(/2 of 8 shards .*shard-00001, shard-00004/);
  expect(() => new DatasetFolder(folder)).toThrow(/unfinished/);
  expect(await buildDataset(SMALL, folder)).toMatchObject({ made: 8, kept: 22 });
  expect(contentsOf(folder)).toEqual(whole);
});

test('a folder that holds anything else is left as it is', async () => {
  const { folder } = await built();
  const whole = contentsOf(folder);
  await expect(buildDataset({ ...SMALL, seed: 9 }, folder)).rejects.toThrow(
    /another dataset \(its seed is \d, not 9\)/,
  );
  expect(contentsOf(folder)).toEqual(whole);
  for (const name of ['notes.txt', 'manifest.json', 'shard-00000.npy']) {
    const other = scratchFolder();
    writeFileSync(join(other, name), '{}');
    await expect(buildDataset(SMALL, other)).rejects.toThrow(`other files, such as ${name}`);
    expect(readdirSync(other)).toEqual([name]);
  }
});

test('a newer format is refused by name, and so is more than the disk holds', async () => {
  const { folder, manifest } = await built();
  writeFileSync(
    join(folder, 'manifest.json'),
    JSON.stringify({ ...manifest, version: 2, generator: 'sig2text 9.0.0' }),
  );
  expect(() => new DatasetFolder(folder)).toThrow(/format version 2, from sig2text 9.0.0/);
  const unmade = join(scratchFolder(), 'huge');
  await expect(buildDataset({ ...SMALL, count: 1e12 }, unmade)).rejects.toThrow(
    /disk is too full. It needs at least 2.4 PB/,
  );
  expect(existsSync(unmade)).toBe(false);
});

test.each(['SIGKILL', 'SIGINT'])(
  'after %s only whole shards are there, and the rerun matches one thread',
  async (signal) => {
    const [folder, reference] = [scratchFolder(), scratchFolder()];
    const args = ['dataset', 'std/sig2text', '--count', '1000', '--shard-size', '20'];
    const child = spawn(process.execPath, [CLI, ...args, '-o', folder, '--jobs', '2']);
    const ended = once(child, 'exit');
    while (!existsSync(join(folder, 'shard-00003.npy')) && child.exitCode === null) await setTimeout(2);
    child.kill(signal);
    await ended;
    expect(sig2text([...args, '-o', reference, '--jobs', '1']).status).toBe(0);
    const expected = contentsOf(reference);
    const left = readdirSync(folder).filter((name) => name.startsWith('shard'));
    expect(left.length).toBeLessThan(100);
    for (const name of left) expect(sha256(join(folder, name))).toBe(expected[name]);
    expect(sig2text([...args, '-o', folder, '--jobs', '2']).stderr).toMatch(/and kept \d+ that were whole/);
    expect(contentsOf(folder)).toEqual(expected);
  },
  60_000,
);
