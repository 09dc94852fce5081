/** The chunks around the samples of a stereo WAV file. Past 4 GiB it becomes RF64 (EBU Tech 3306). */
import { InputError } from '../compiler/errors.js';
import type { Receiver } from '../dsp/iq.js';
import { bytesPerSample, type Datatype, datatypeName } from './datatype.js';

export const WAV_PCM = 1;
export const WAV_FLOAT = 3;
export const MAX_UINT32 = 0xffff_ffff;
/** WAV has no field for the tuning, so it goes into the file's comment. */
export const WAV_CENTER_COMMENT = /center (-?[\d.e+-]+) Hz/;

function chunk(name: string, body: Buffer, statedBytes = body.length): Buffer {
  const head = Buffer.alloc(8);
  head.write(name);
  head.writeUInt32LE(statedBytes, 4);
  return Buffer.concat([head, body, Buffer.alloc(body.length % 2)]);
}

export function checkWavCanHold({ sampleRateHz }: Receiver, datatype: Datatype): void {
  if (!Number.isInteger(sampleRateHz) || sampleRateHz > MAX_UINT32) {
    throw new InputError(
      `WAV holds only whole sample rates up to 4.29 GHz, not ${sampleRateHz} Hz. Write SigMF instead`,
    );
  }
  if (datatype.bigEndian || (datatype.kind === 'u') !== (datatype.bytes === 1)) {
    throw new InputError(`WAV cannot hold ${datatypeName(datatype)}. Choose cu8, ci16_le, ci32_le, cf32_le or cf64_le`);
  }
}

function formatChunk(sampleRateHz: number, datatype: Datatype): Buffer {
  const isFloat = datatype.kind === 'f';
  const body = Buffer.alloc(isFloat ? 18 : 16);
  body.writeUInt16LE(isFloat ? WAV_FLOAT : WAV_PCM, 0);
  body.writeUInt16LE(2, 2);
  body.writeUInt32LE(sampleRateHz, 4);
  body.writeUInt32LE(Math.min(MAX_UINT32, sampleRateHz * bytesPerSample(datatype)), 8);
  body.writeUInt16LE(bytesPerSample(datatype), 12);
  body.writeUInt16LE(8 * datatype.bytes, 14);
  return chunk('fmt ', body);
}

/** What goes before and after `sampleCount` samples. */
export function wavWrapping(receiver: Receiver, datatype: Datatype, sampleCount: number): [Buffer, Buffer] {
  const comment = chunk('ICMT', Buffer.from(`center ${receiver.centerHz} Hz\0`));
  const after = receiver.centerHz ? chunk('LIST', Buffer.concat([Buffer.from('INFO'), comment])) : Buffer.alloc(0);
  const format = formatChunk(receiver.sampleRateHz, datatype);
  const dataBytes = sampleCount * bytesPerSample(datatype);
  const wave = Buffer.from('WAVE');
  const riffBytes = wave.length + format.length + 8 + dataBytes + after.length;
  if (riffBytes < MAX_UINT32) {
    return [Buffer.concat([chunk('RIFF', wave, riffBytes), format, chunk('data', Buffer.alloc(0), dataBytes)]), after];
  }
  const sizes = Buffer.alloc(28);
  sizes.writeBigUInt64LE(BigInt(riffBytes + 8 + sizes.length), 0);
  sizes.writeBigUInt64LE(BigInt(dataBytes), 8);
  sizes.writeBigUInt64LE(BigInt(sampleCount), 16);
  const data = chunk('data', Buffer.alloc(0), MAX_UINT32);
  return [Buffer.concat([chunk('RF64', wave, MAX_UINT32), chunk('ds64', sizes), format, data]), after];
}
