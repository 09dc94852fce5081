/** Writes samples in the format that a file's extension names, a block at a time. */
import { createHash } from 'node:crypto';
import { InputError } from '../compiler/errors.js';
import { dbToPower, type Iq, type Receiver, sampleCount } from '../dsp/iq.js';
import { type OutputFile, withAtomicFile } from './atomic.js';
import { extensionOf, formatOfPath } from './capture-formats.js';
import { type Datatype, datatypeName, findDatatype, parseDatatype } from './datatype.js';
import { encoderFor, peakPowerOf } from './encode.js';
import { NPY_HEADER_BYTES, npyHeader } from './npy.js';
import { type Annotation, sigmfMetadata, sigmfPaths, sigmfText } from './sigmf-meta.js';
import { checkWavCanHold, wavWrapping } from './wav.js';

export interface SampleSource extends Receiver {
  /** Called twice if the level must be set or the length known first, and must then give the same samples. */
  blocks(): Iterable<Iq> | AsyncIterable<Iq>;
}

export interface WriteOptions {
  /** A SigMF datatype, for SigMF, WAV, raw files and standard output. */
  readonly datatype?: string;
  /** The peak's level. Integers default to −1 dBFS, and floating point to the samples as they are. */
  readonly levelDbfs?: number;
  /** For SigMF and HDF5. */
  readonly description?: string;
  /** For SigMF. Read after the samples have been written. */
  readonly annotations?: Iterable<Annotation>;
  /** Makes .npy and HDF5 two-dimensional, and starts a SigMF capture at each row. */
  readonly rowLength?: number;
}

export interface Written {
  readonly files: readonly string[];
  readonly sampleCount: number;
  readonly datatype: string;
  /** The peak's level, if it was set. */
  readonly levelDbfs?: number;
}

/** Leaves a transmitter's interpolation filter a little room. */
export const DEFAULT_LEVEL_DBFS = -1;
const WRITABLE = ['sigmf', 'sigmf-archive', 'npy', 'wav', 'hdf5', 'raw'] as const;
type WritableFormat = (typeof WRITABLE)[number];

/** What a path will hold. It throws if it cannot be written, so a caller can ask before any work is done. */
export function outputFormatOf(path: string, datatypeOption?: string): { format: WritableFormat; datatype: Datatype } {
  const asked = datatypeOption === undefined ? undefined : parseDatatype(datatypeOption);
  const named = formatOfPath(path) ?? (asked || path === '-' ? 'raw' : undefined);
  const format = WRITABLE.find((writable) => writable === named);
  if (!format || extensionOf(path) === 'zip') {
    throw new InputError(
      `cannot tell how to write ${path}. End its name in .sigmf-meta, .sigmf, .npy, .cf32, .ci16, .ci8, .wav or .h5`,
    );
  }
  const fixed = format === 'npy' || format === 'hdf5' ? parseDatatype('cf32') : findDatatype(extensionOf(path));
  if (asked && fixed && datatypeName({ ...asked, bigEndian: false }) !== datatypeName(fixed)) {
    throw new InputError(`${path} holds ${datatypeName(fixed)}, not ${datatypeName(asked)}. Choose another extension`);
  }
  const usual = fixed ?? parseDatatype(format === 'wav' ? 'ci16' : 'cf32');
  return { format, datatype: format === 'npy' || format === 'hdf5' ? usual : (asked ?? usual) };
}

/** Writes a capture atomically, or to standard output for `-`. Integer samples never clip. */
export async function writeCapture(path: string, source: SampleSource, options: WriteOptions = {}): Promise<Written> {
  const { format, datatype } = outputFormatOf(path, options.datatype);
  if (format === 'wav') checkWavCanHold(source, datatype);
  const levelDbfs = options.levelDbfs ?? (datatype.kind === 'f' ? undefined : DEFAULT_LEVEL_DBFS);
  if (levelDbfs !== undefined && levelDbfs > 0) throw new InputError(`a level of ${levelDbfs} dBFS would clip`);
  const mustSurvey = levelDbfs !== undefined || ['wav', 'hdf5', 'sigmf-archive'].includes(format);
  const { peakPower, count } = mustSurvey ? await survey(source) : { peakPower: 0, count: 0 };
  const gain = levelDbfs === undefined || peakPower === 0 ? 1 : Math.sqrt(dbToPower(levelDbfs) / peakPower);
  const encode = encoderFor(datatype, gain);
  const written = { files: [path], sampleCount: 0, datatype: datatypeName(datatype), levelDbfs };

  async function* encoded(): AsyncGenerator<Uint8Array> {
    for await (const block of source.blocks()) {
      written.sampleCount += sampleCount(block);
      yield encode(block);
    }
  }
  const copyTo = async (file: OutputFile): Promise<void> => {
    for await (const bytes of encoded()) await file.write(bytes);
  };
  const hash = createHash('sha512');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const bytes of encoded()) {
      hash.update(bytes);
      yield bytes;
    }
  }
  const metadataText = (): string => {
    const [rows, rowLength = 0] = shapeOf(written.sampleCount, options.rowLength);
    const captureStarts = Array.from({ length: rowLength ? rows : 1 }, (_, row) => row * rowLength);
    const { sampleRateHz, centerHz } = source;
    const contents = { ...options, sampleRateHz, centerHz, captureStarts, datatype: written.datatype };
    return sigmfText(sigmfMetadata({ ...contents, sha512: hash.digest('hex') }));
  };

  switch (format) {
    case 'raw':
      await (path === '-' ? copyTo(STANDARD_OUTPUT) : withAtomicFile(path, copyTo));
      break;
    case 'npy':
      await withAtomicFile(path, async (file) => {
        await file.write(new Uint8Array(NPY_HEADER_BYTES));
        await copyTo(file);
        await file.write(npyHeader('<c8', shapeOf(written.sampleCount, options.rowLength)), 0);
      });
      break;
    case 'wav':
      await withAtomicFile(path, async (file) => {
        const [before, after] = wavWrapping(source, datatype, count);
        await file.write(before);
        await copyTo(file);
        await file.write(after);
      });
      break;
    case 'sigmf': {
      const { metaPath, dataPath } = sigmfPaths(path);
      // Both are complete before either is renamed, so a failure leaves an earlier pair as it was.
      await withAtomicFile(dataPath, async (data) => {
        for await (const bytes of hashed()) await data.write(bytes);
        await withAtomicFile(metaPath, (meta) => meta.write(metadataText()));
      });
      written.files = [metaPath, dataPath];
      break;
    }
    case 'sigmf-archive': {
      const { writeSigmfArchive } = await import('./sigmf-archive-out.js');
      await writeSigmfArchive(path, hashed(), 2 * count * datatype.bytes, metadataText);
      break;
    }
    case 'hdf5': {
      const { writeHdf5 } = await import('./hdf5-out.js');
      const iq = { type: 'complex64', shape: shapeOf(count, options.rowLength), chunks: encoded() } as const;
      const { description } = options;
      await writeHdf5(path, { iq }, { fs: source.sampleRateHz, center: source.centerHz, description });
      break;
    }
  }
  return written;
}

const STANDARD_OUTPUT: OutputFile = {
  write: (data) => new Promise((resolve) => process.stdout.write(data as Uint8Array, () => resolve())),
};

async function survey(source: SampleSource): Promise<{ peakPower: number; count: number }> {
  let peakPower = 0;
  let count = 0;
  for await (const block of source.blocks()) {
    peakPower = Math.max(peakPower, peakPowerOf(block));
    count += sampleCount(block);
  }
  return { peakPower, count };
}

function shapeOf(count: number, rowLength: number | undefined): number[] {
  if (rowLength === undefined) return [count];
  if (count % rowLength !== 0) throw new RangeError(`${count} samples are not whole rows of ${rowLength}`);
  return [count / rowLength, rowLength];
}
