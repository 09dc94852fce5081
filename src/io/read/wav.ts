/** WAV, RF64 and BW64. Stereo is I and Q, and anything else is real. */
import { InputError } from '../../compiler/errors.js';
import type { NumberType } from '../datatype.js';
import { MAX_UINT32, WAV_CENTER_COMMENT, WAV_FLOAT, WAV_PCM } from '../wav.js';
import { type Bytes, sliceBytes } from './bytes.js';
import { settingsInName } from './file-names.js';
import { isReadable } from './numbers.js';
import { chooseChannel, type Input, interleavedTrack, type Tracks } from './track.js';

const WAV_EXTENSIBLE = 0xfffe;
const CHUNK_HEAD_BYTES = 8;
/** Real files have a handful. */
const MAX_CHUNKS = 1000;
/** As much of a chunk as holds any field that is read here. */
const MAX_BODY_BYTES = 4096;
const MAX_CHANNELS = 1024;

interface Chunks {
  readonly bigEndian: boolean;
  readonly bodies: ReadonlyMap<string, Buffer>;
  readonly data: Bytes;
}

/** Whether the file ends at `position`, or another chunk or an ID3 tag starts there. */
async function isBoundary(bytes: Bytes, position: number, bigEndian: boolean): Promise<boolean> {
  const head = await bytes.read(position, CHUNK_HEAD_BYTES);
  if (head.length < CHUNK_HEAD_BYTES) return true;
  const name = head.toString('latin1', 0, 4);
  const size = bigEndian ? head.readUInt32BE(4) : head.readUInt32LE(4);
  return /^(ID3|TAG)/.test(name) || (/^[\w ]{4}$/.test(name) && position + size <= bytes.size);
}

/** A recorder that crashes leaves 0, a placeholder, or the length when it last looked. */
async function trueDataBytes(
  { bytes, warn }: Input,
  start: number,
  stated: number,
  bigEndian: boolean,
): Promise<number> {
  const present = bytes.size - start;
  if (present === Infinity) return stated === 0 || stated >= 0x7ff0_0000 ? Infinity : stated;
  if (stated <= present && (await isBoundary(bytes, start + stated + (stated % 2), bigEndian))) return stated;
  const cause = stated > present ? 'it is cut short or was not closed' : 'it was not closed';
  warn(`${cause}: its header says ${stated} bytes of samples, and it has ${present}. Reading those`);
  return present;
}

async function readChunks(input: Input): Promise<Chunks> {
  const { bytes } = input;
  const riff = /^(RIFF|RIFX|RF64|BW64).{4}WAVE$/s.exec((await bytes.read(0, 12)).toString('latin1'));
  if (!riff) throw new InputError('it does not start as a WAV file does. If it is raw samples, give --datatype');
  const bigEndian = riff[1] === 'RIFX';
  const bodies = new Map<string, Buffer>();
  let data: Bytes | undefined;
  for (let position = 12, count = 0; count < MAX_CHUNKS; count++) {
    const head = await bytes.read(position, CHUNK_HEAD_BYTES);
    if (head.length < CHUNK_HEAD_BYTES) break;
    const name = head.toString('latin1', 0, 4);
    let size = bigEndian ? head.readUInt32BE(4) : head.readUInt32LE(4);
    position += CHUNK_HEAD_BYTES;
    if (name === 'data' && !data) {
      const sizes = bodies.get('ds64');
      if (size === MAX_UINT32 && sizes && sizes.length >= 16) size = Number(sizes.readBigUInt64LE(8));
      size = await trueDataBytes(input, position, size, bigEndian);
      data = sliceBytes(bytes, position, size);
      if (bytes.size === Infinity) return { bigEndian, bodies, data: { ...data, size: Infinity } };
    } else bodies.set(name, await bytes.read(position, Math.min(size, MAX_BODY_BYTES)));
    position += size + (size % 2);
  }
  if (!data) throw new InputError('it is cut short or damaged: it has no data chunk');
  return { bigEndian, bodies, data };
}

function readFormat({ bodies, bigEndian }: Chunks): { type: NumberType; channels: number; sampleRateHz?: number } {
  const body = bodies.get('fmt ');
  if (!body || body.length < 16) throw new InputError('it is damaged: it has no format chunk');
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const field = (offset: number): number => view.getUint16(offset, !bigEndian);
  const encoding = field(0) === WAV_EXTENSIBLE && body.length >= 28 ? field(24) || field(26) : field(0);
  const channels = field(2);
  if (channels < 1 || channels > MAX_CHANNELS)
    throw new InputError(`it is damaged: it says that it has ${channels} channels`);
  const bits = field(14);
  // A 12- or 20-bit sample sits in a wider word.
  const bytes = Math.max(Math.ceil(bits / 8), Math.floor(field(12) / channels));
  const integer = bytes === 1 ? 'u' : 'i';
  const type = { kind: encoding === WAV_FLOAT ? 'f' : integer, bytes, bigEndian } as const;
  if ((encoding !== WAV_PCM && encoding !== WAV_FLOAT) || !isReadable(type)) {
    throw new InputError(
      `its encoding (${encoding}, ${bits} bits) is not plain PCM or floating point. Convert it, with sox say`,
    );
  }
  return { type, channels, sampleRateHz: view.getUint32(4, !bigEndian) || undefined };
}

/** From SDR Console's XML or SpectraVue's record (two 16-byte times, then the centre) in `auxi`, or our own comment. */
function centerIn({ bodies }: Chunks): number | undefined {
  const comment = WAV_CENTER_COMMENT.exec(bodies.get('LIST')?.toString('latin1') ?? '');
  if (comment && Number.isFinite(Number(comment[1]))) return Number(comment[1]);
  const auxiliary = bodies.get('auxi');
  if (!auxiliary || auxiliary.length < 36) return undefined;
  const text = auxiliary.toString('latin1').replaceAll('\0', '');
  const centerHz = text.includes('<?xml')
    ? Number(/RadioCenterFreq="(\d+)"/.exec(text)?.[1])
    : auxiliary.readUInt32LE(32);
  return centerHz || undefined;
}

export async function read(input: Input): Promise<Tracks> {
  const chunks = await readChunks(input);
  const { type, channels, sampleRateHz } = readFormat(chunks);
  const complex = channels === 2 && input.options.channel === undefined;
  const track = complex
    ? interleavedTrack(chunks.data, { ...type, complex })
    : interleavedTrack(chunks.data, { ...type, complex }, channels, chooseChannel(input, channels));
  return [{ ...track, sampleRateHz, centerHz: settingsInName(input.path).centerHz ?? centerIn(chunks) }];
}
