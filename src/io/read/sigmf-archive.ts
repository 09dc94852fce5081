/** SigMF archives: tar, gzipped tar or zip. They are read in place, and nothing is extracted. */
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { extract } from 'tar-stream';
import { InputError } from '../../compiler/errors.js';
import { sigmfPaths } from '../sigmf-meta.js';
import { type Bytes, chunksOf, seekable, sliceBytes } from './bytes.js';
import { datasetName, readMetadata, sigmfTracks } from './sigmf.js';
import type { Input, Tracks } from './track.js';
import { type Member, zipMembers } from './zip.js';

async function tarMembers(bytes: Bytes): Promise<Member[]> {
  const members: Member[] = [];
  const entries = extract();
  Readable.from(chunksOf(bytes))
    .on('error', (error) => entries.destroy(error))
    .pipe(entries as unknown as NodeJS.WritableStream);
  try {
    for await (const entry of entries) {
      const { name, size = 0, byteOffset } = entry.header as typeof entry.header & { byteOffset: number };
      members.push({ name, open: async () => sliceBytes(bytes, byteOffset, size) });
      entry.on('error', () => {}).resume();
    }
  } catch (error) {
    throw new InputError(`it is cut short, or is not a SigMF archive (${(error as Error).message})`);
  }
  return members;
}

function chooseRecording(members: readonly Member[], wanted: string | undefined): Member {
  // macOS adds a `._` file beside each real one.
  const recordings = members.filter(
    ({ name }) => name.endsWith('.sigmf-meta') && !posix.basename(name).startsWith('._'),
  );
  const names = recordings.map(({ name }) => posix.basename(name, '.sigmf-meta'));
  if (names.length === 0) throw new InputError('it holds no .sigmf-meta file');
  const chosen = names.length === 1 ? recordings[0] : recordings[names.indexOf(wanted ?? '')];
  if (!chosen) throw new InputError(`it holds ${names.length} recordings. Pick one with --array: ${names.join(', ')}`);
  return chosen;
}

export async function read(input: Input): Promise<Tracks> {
  const bytes = await seekable(input.bytes);
  const isZip = (await bytes.read(0, 4)).toString('latin1') === 'PK\x03\x04';
  const members = await (isZip ? zipMembers(bytes) : tarMembers(bytes));
  const meta = chooseRecording(members, input.options.array);
  const metadata = await readMetadata(await meta.open());
  const { dataPath } = sigmfPaths(meta.name);
  const namedPath = posix.join(posix.dirname(dataPath), datasetName(metadata) ?? posix.basename(dataPath));
  const data = members.find(({ name }) => name === dataPath || posix.normalize(name) === namedPath);
  if (!data) throw new InputError(`its samples are missing: it holds no ${namedPath}`);
  return sigmfTracks(input, await data.open(), { metadata });
}
