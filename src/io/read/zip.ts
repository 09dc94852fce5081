import { Readable } from 'node:stream';
import yauzl from 'yauzl';
import { InputError } from '../../compiler/errors.js';
import { type Bytes, chunksOf, sliceBytes } from './bytes.js';
import { inflatedBytes } from './inflate.js';

/** A file in an archive. */
export interface Member {
  readonly name: string;
  open(): Promise<Bytes>;
}

const STORED = 0;

export async function zipMembers(bytes: Bytes): Promise<Member[]> {
  class Ranges extends yauzl.RandomAccessReader {
    override _readStreamForRange(start: number, end: number): Readable {
      return Readable.from(chunksOf(sliceBytes(bytes, start, end - start)), { objectMode: false });
    }
  }
  const members: Member[] = [];
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Ranges(), bytes.size, { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const packed = sliceBytes(bytes, fileDataStart, entry.compressedSize);
      const open = async (): Promise<Bytes> => {
        if (!entry.canDecodeFileData())
          throw new InputError(`${entry.fileName} is encrypted or oddly packed. Unzip it`);
        return entry.compressionMethod === STORED ? packed : inflatedBytes(packed, 'raw', () => entry.uncompressedSize);
      };
      members.push({ name: entry.fileName, open });
    }
  } catch (error) {
    throw new InputError(`it is cut short, or is not a zip archive (${(error as Error).message})`);
  }
  return members;
}
