import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseDatatype } from '../../../src/io/datatype.js';
import { wavWrapping } from '../../../src/io/wav.js';
import { FIXTURES, FS, load, mismatch, PULSE, saved } from '../samples.js';

const WAV = readFileSync(join(FIXTURES, 'int16.wav'));
const [HEAD, DATA] = [WAV.subarray(0, 36), WAV.subarray(44)];

function chunk(name, body, size = body.length) {
  return Buffer.concat([
    Buffer.from(name),
    Buffer.from(Uint32Array.of(size).buffer),
    body,
    Buffer.alloc(body.length % 2),
  ]);
}

test('chunks before and after the samples, with the centre in one', async () => {
  const auxi = Buffer.alloc(68);
  auxi.writeUInt32LE(915e6, 32);
  const file = Buffer.concat([
    HEAD,
    chunk('odd ', Buffer.alloc(3)),
    chunk('auxi', auxi),
    chunk('data', DATA),
    chunk('LIST', Buffer.from('INFO')),
  ]);
  for (const files of [{ 'a.wav': file }, { 'a.wav.gz': gzipSync(file) }]) {
    const read = await load(saved(files));
    expect(read).toMatchObject({ centerHz: 915e6, sampleRateHz: FS, warnings: [] });
    expect(mismatch(read.samples)).toBeLessThan(1e-6);
  }
});

test.each([0, 100, 100_000, 0xffff_ffff])('a length left at %i by a crash', async (size) => {
  const { samples, warnings } = await load(saved({ 'a.wav': Buffer.concat([HEAD, chunk('data', DATA, size)]) }));
  expect(mismatch(samples)).toBeLessThan(1e-6);
  expect(warnings[0]).toMatch(/not closed/);
});

test('RF64 takes its length from ds64', async () => {
  const [head] = wavWrapping({ sampleRateHz: FS, centerHz: 0 }, parseDatatype('ci16'), 2 ** 31);
  expect([head.toString('latin1', 0, 4), head.readBigUInt64LE(28)]).toEqual(['RF64', 2n ** 33n]);
  head.writeBigUInt64LE(BigInt(DATA.length), 28);
  const { samples, warnings } = await load(
    saved({ 'a.wav': Buffer.concat([head, DATA, chunk('LIST', Buffer.from('INFO'))]) }),
  );
  expect([mismatch(samples) < 1e-6, warnings]).toEqual([true, []]);
});

test("SDR#'s name gives the centre, and --channel reads one side as real", async () => {
  const read = await load(saved({ 'SDRSharp_20240101_120000Z_433920kHz_IQ.wav': WAV }), { channel: 0 });
  expect(read).toMatchObject({ centerHz: 433.92e6, real: true });
  expect(mismatch(read.samples, PULSE)).toBeLessThan(0.01);
});

test('a compressed encoding is refused', async () => {
  await expect(load(saved({ 'a.wav': Buffer.from(WAV).fill(6, 20, 21) }))).rejects.toThrow('not plain PCM');
});
