/** Samples with no header, in a file or a stream. */
import { InputError } from '../../compiler/errors.js';
import { extensionOf } from '../capture-formats.js';
import { bytesPerSample, type Datatype, datatypeName, findDatatype, parseDatatype } from '../datatype.js';
import { settingsInName } from './file-names.js';
import { settingsOfBareFile } from './sidecar.js';
import { chooseChannel, type Input, interleavedTrack, type Tracks, warnIfCut } from './track.js';
import { checkDatatype } from './wrong-datatype.js';

function datatypeOf({ path, options }: Input): Datatype {
  // `synth -o -` and GNU Radio both send cf32.
  const stated = options.datatype ?? (path === '-' ? 'cf32_le' : settingsInName(path).datatype);
  const datatype = stated ? parseDatatype(stated) : findDatatype(extensionOf(path));
  if (datatype) return datatype;
  throw new InputError(
    'its name does not say how its samples are stored. Give --datatype, such as cf32_le, ci16_le or cu8',
  );
}

export async function read(input: Input): Promise<Tracks> {
  const { bytes, options } = input;
  const datatype = datatypeOf(input);
  chooseChannel(input, 1);
  if (!options.skipChecks) await checkDatatype(bytes, datatype);
  warnIfCut(input, bytes.size, bytesPerSample(datatype), datatypeName(datatype));
  const { sampleRateHz, centerHz } = await settingsOfBareFile(input);
  return [{ ...interleavedTrack(bytes, datatype), sampleRateHz, centerHz }];
}
