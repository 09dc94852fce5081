import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { saved } from '../io/samples.js';
import { sig2text } from '../run-cli.js';

const SPEC = `dataset d { length 1500 count 12 snr 10 pw 8..10 split train 50% split test 50%
  class up { FM LFM cf 10..20 B 2..9 } class tone { FM CW cf 10..20 } }`;

function inFolder() {
  const cwd = dirname(saved({ 'd.radar': SPEC }));
  const run = (...args) => sig2text(args, { cwd });
  const save = (name, { stdout }) => writeFileSync(join(cwd, name), stdout);
  return { run, save, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('jobs and shards give the same results, and a missing shard is refused', () => {
  const { run, save, read } = inFolder();
  const command = ['eval', 'd.radar', '--model', 'none', '--single', '--snr', '0..10 step 10', '--count', '6'];
  expect(run(...command, '--jobs', '2', '-o', 'out').stdout).toMatch(/type right +100% +100%/);
  expect(read('out/report.html')).toContain('Cramér-Rao bound');
  for (const index of [0, 1]) save(`part${index}`, run(...command, '--jobs', '1', '--shard', `${index}/2`));
  expect(run('eval', '--json', '--merge', 'part1', 'part0').stdout).toBe(read('out/report.json'));
  expect(run('eval', '--merge', 'part1')).toMatchObject({ status: 1, stderr: 'error: shard 0/2 is missing\n' });
});

test("parse's own output is scored on a built dataset's test split, beside an earlier run", () => {
  const { run, save, read } = inFolder();
  run('dataset', 'd.radar', '-o', 'set', '--jobs', '1');
  const shards = JSON.parse(read('set/manifest.json')).shards.map(({ samples }) => `set/${samples}`);
  save('theirs.jsonl', run('parse', ...shards, '--model', 'none', '--single', '--json', '--jobs', '1'));
  run('eval', 'set', '--model', 'none', '--single', '-o', 'ours.json');
  const { models } = JSON.parse(
    run('eval', 'set', '--predictions', 'theirs.jsonl', '--predictions-only', '--compare', 'ours.json', '--json')
      .stdout,
  );
  expect(models.map(({ name }) => name)).toEqual(['theirs.jsonl', 'no network --single']);
  expect(models[0].points[0].type).toEqual({ count: 6, of: 6 });
  expect(models[0].points[0].values.B.mse).toBeCloseTo(models[1].points[0].values.B.mse, -3);
});

test('wrong calls exit 2', () => {
  const { run } = inFolder();
  for (const args of [['x.npy'], ['--snr', '5..0'], ['-o', 'x.pdf']]) expect(run('eval', ...args).status).toBe(2);
});

test('roundtrip gives its verdict in the exit code', () => {
  const roundtrip = (snr) => sig2text(['roundtrip', 'FM LFM cf 20 B 5 pw 10', '--model', 'none', '--snr', snr]);
  expect(roundtrip('0')).toMatchObject({ status: 0, stdout: expect.stringMatching(/\nB +5 MHz .* ok\n\nmatch\n$/) });
  expect(roundtrip('-35')).toMatchObject({ status: 1, stdout: expect.stringContaining('mismatch: ') });
});
