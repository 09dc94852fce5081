import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/compiler/errors.js';
import { Random } from '../../../src/dsp/random.js';
import { FIXTURES, FS, load, PULSE, saved } from '../samples.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 40);
const WORDS = [
  '-1',
  '0',
  '99999999999',
  '1e400',
  '"',
  '[',
  'null',
  ',',
  ';',
  '\n',
  '\xff\xff\xff\x7f',
  '\0\0\0\0',
  '\xff\xff\xff\xff',
];
const METADATA = {
  global: {
    'core:datatype': 'cf32_le',
    'core:sample_rate': FS,
    'core:offset': 10,
    'core:num_channels': 1,
    'core:trailing_bytes': 8,
  },
  captures: [
    { 'core:sample_start': 10, 'core:header_bytes': 8 },
    { 'core:sample_start': 50, 'core:frequency': 1e9 },
  ],
};
const fixture = (name) => readFileSync(join(FIXTURES, name));
const SEEDS = [
  // HDF5 is parsed by its own library.
  ...readdirSync(FIXTURES)
    .filter((name) => !/h5$|v73/.test(name))
    .map((name) => [name, fixture(name)]),
  ['a.sigmf', gunzipSync(fixture('tarfile.sigmf.gz'))],
  ['a.sigmf-meta', Buffer.from(JSON.stringify(METADATA))],
];

function mutated(data, random) {
  // Headers are where a parser can go wrong.
  const at = random.integer(0, random.pick([Math.min(300, data.length), data.length]) - 1);
  const word = Buffer.from(random.pick(WORDS), 'latin1');
  const splice = (middle, skipped) => Buffer.concat([data.subarray(0, at), middle, data.subarray(at + skipped)]);
  return random.pick([
    () => splice(Buffer.of(random.integer(0, 255)), 1),
    () => splice(word, word.length),
    () => splice(word, 0),
    () => splice(Buffer.alloc(0), random.integer(1, 8)),
    () => data.subarray(0, at + 1),
  ])();
}

test.each(SEEDS)(
  'a damaged %s gives finite samples or a message',
  async (name, data) => {
    const path = saved({ [name]: data, 'a.sigmf-data': PULSE });
    for (let run = 0; run < RUNS; run++) {
      const random = new Random(run, data.length);
      writeFileSync(
        path,
        run % 2 ? mutated(data, random) : mutated(Buffer.concat([mutated(data, random), Buffer.of(0)]), random),
      );
      const outcome = await load(path, { sampleRateHz: FS }).catch((error) => error);
      if (outcome instanceof Error) expect(outcome, `run ${run}: ${outcome.stack}`).toBeInstanceOf(InputError);
      else
        expect(
          outcome.all.every(({ samples }) => samples.every(Number.isFinite)),
          `run ${run}`,
        ).toBe(true);
    }
  },
  120_000,
);
