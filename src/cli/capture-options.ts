/** The options of every command that reads captures. */
import { type Command, InvalidArgumentError } from 'commander';
import { parseDatatype } from '../io/datatype.js';
import type { ReadOptions } from '../io/recording.js';
import { parseFrequency, parseRate, parseWhole } from './options.js';

export interface CaptureFlags {
  readonly fs?: number;
  readonly center?: number;
  readonly datatype?: string;
  readonly channel?: number;
  readonly array?: string;
  readonly sampleAxis?: number;
  readonly skipChecks?: boolean;
}

export function parseDatatypeOption(text: string): string {
  try {
    parseDatatype(text);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
  return text;
}

export function addCaptureOptions(command: Command): Command {
  return command
    .option('--fs <rate>', 'the sample rate, such as 20MHz', parseRate)
    .option('--center <frequency>', 'the frequency that the receiver was tuned to', parseFrequency)
    .option('--datatype <name>', "how a raw file's samples are stored, such as ci16_le", parseDatatypeOption)
    .option('--channel <n>', 'which channel, column or row to read, from 0', parseWhole)
    .option('--array <name>', 'which array of a .mat, .npz or HDF5 file to read; I,Q joins two')
    .option('--sample-axis <n>', "the array's axis along which time runs, from 0", parseWhole)
    .option('--skip-checks', 'do not check a SigMF hash, or for signs of a wrong datatype');
}

export function readOptionsOf(flags: CaptureFlags): ReadOptions {
  const { fs, center, datatype, channel, array, sampleAxis, skipChecks } = flags;
  return { sampleRateHz: fs, centerHz: center, datatype, channel, array, sampleAxis, skipChecks };
}
