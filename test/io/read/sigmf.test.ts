import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { encoded, FS, load, mismatch, PULSE, saved } from '../samples.js';

const WORDS = encoded(PULSE, 'ci16_le');
const meta = (global = {}, captures = [{ 'core:sample_start': 0 }]) => ({
  global: { 'core:datatype': 'ci16_le', 'core:sample_rate': FS, 'core:version': '1.2.0', ...global },
  captures,
  annotations: [],
});
const recording = (metadata, data = WORDS) => saved({ 'a.sigmf-meta': metadata, 'a.sigmf-data': data });

const WIDE = ['f32', 'f64', 'i32', 'i16', 'u32', 'u16'].flatMap((number) => [`${number}_le`, `${number}_be`]);
const DATATYPES = ['c', 'r'].flatMap((domain) => [...WIDE, 'i8', 'u8'].map((number) => domain + number));

test.each(DATATYPES)('%s', async (datatype) => {
  const real = datatype[0] === 'r';
  const values = real ? PULSE.filter((_, index) => index % 2 === 0) : PULSE;
  const read = await load(recording(meta({ 'core:datatype': datatype }), encoded(values, datatype)));
  expect(read).toMatchObject({ real, oneSided: real, warnings: [] });
  expect(read.samples[32]).toBeCloseTo(PULSE[32], 2);
  expect(mismatch(read.samples)).toBeLessThan(real ? 0.01 : 1e-4);
});

test('either file, or the name that they share, opens it', async () => {
  const path = recording(meta());
  for (const suffix of ['.sigmf-data', ''])
    expect(mismatch((await load(path.replace('.sigmf-meta', suffix))).samples)).toBeLessThan(1e-6);
});

test.each([0, 5000])('captures of a non-conforming dataset, with indices from %i', async (origin) => {
  const junk = (length) => Buffer.alloc(length, 0x7f);
  const metadata = meta({ 'core:dataset': 'other.dat', 'core:trailing_bytes': 7, 'core:offset': 5000 }, [
    { 'core:sample_start': origin, 'core:header_bytes': 3, 'core:frequency': 1e9 },
    { 'core:sample_start': origin + 96, 'core:header_bytes': 10, 'core:frequency': 2e9 },
  ]);
  const data = Buffer.concat([junk(3), WORDS, junk(10), WORDS, junk(7)]);
  const { all, warnings } = await load(saved({ 'a.sigmf-meta': metadata, 'other.dat': data }));
  expect(warnings).toEqual([]);
  expect(all.map((one) => [one.firstSample, one.centerHz, one.sigmf.offset])).toEqual([
    [0, 1e9, 5000],
    [96, 2e9, 5000],
  ]);
  for (const { samples } of all) expect(mismatch(samples)).toBeLessThan(1e-6);
});

test('a channel is chosen', async () => {
  const two = Float32Array.from({ length: 2 * PULSE.length }, (_, index) =>
    index & 2 ? PULSE[((index >> 2) << 1) + (index & 1)] : 0,
  );
  const path = recording(meta({ 'core:num_channels': 2 }), encoded(two, 'ci16_le'));
  expect(mismatch((await load(path, { channel: 1 })).samples)).toBeLessThan(1e-6);
  expect((await load(path)).warnings[0]).toMatch(/2 channels.*--channel/);
  await expect(load(path, { channel: 2 })).rejects.toThrow('channels 0 to 1');
});

test('the hash is checked', async () => {
  const metadata = meta({ 'core:sha512': createHash('sha512').update(WORDS).digest('hex').toUpperCase() });
  await load(recording(metadata));
  const cut = recording(metadata, WORDS.subarray(4));
  await expect(load(cut)).rejects.toThrow(/core:sha512.*--skip-checks/);
  expect((await load(cut, { skipChecks: true })).sampleCount).toBe(95);
});

test('liberties that recorders take', async () => {
  const loose = {
    global: { 'core:datatype': 'ci16', 'core:sample_rate': '2e6', 'core:version': 'v1.0.0' },
    captures: [{ 'core:frequency': 5e9 }],
  };
  const read = await load(recording(`\ufeff${JSON.stringify(loose)}`));
  expect(read).toMatchObject({ sampleRateHz: FS, centerHz: 5e9, centerKnown: true, sampleCount: 96 });
});

test('options override the metadata, with a warning', async () => {
  const { sampleRateHz, warnings } = await load(recording(meta()), { sampleRateHz: 1e6 });
  expect(sampleRateHz).toBe(1e6);
  expect(warnings[0]).toMatch(/says 2000000 Hz where --fs says 1000000 Hz/);
});

test.each([
  [meta({ 'core:sample_rate': undefined }), /--fs/],
  [meta({ 'core:sample_rate': -1 }), /cannot be right/],
  [meta({ 'core:datatype': 'cx12' }), /not a datatype/],
  [meta({ 'core:version': '2.0.0' }), /SigMF 2.0.0/],
  [meta({ 'core:offset': -1 }), /core:offset/],
  ['{"global": {', /not valid JSON/],
])('bad metadata, case %#', async (metadata, message) => {
  await expect(load(recording(metadata))).rejects.toThrow(message);
});

test('a missing or empty half is named', async () => {
  await expect(load(saved({ 'a.sigmf-meta': meta() }))).rejects.toThrow(/no .*a\.sigmf-data/);
  await expect(load(saved({ 'a.sigmf-data': WORDS }))).rejects.toThrow(/a\.sigmf-meta, is missing/);
  await expect(load(recording(meta(), ''))).rejects.toThrow('empty');
});
