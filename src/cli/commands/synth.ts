import type { Command } from 'commander';
import { parseDatatypeOption } from '../capture-options.js';
import { parseCount, parseDb, parseFrequency, parseRate, parseTime, parseWhole } from '../options.js';
import type { SynthFlags } from '../run-synth.js';

const EXAMPLES = `
Examples:
  sig2text synth "FM LFM cf 20 B 5 pw 40" -o chirp.sigmf-meta --snr 0 --pad 20us
  sig2text synth harbour.radar -o harbour.npy
  sig2text synth radar.radar --name search --count 30 -o trial.ci16 --fs 20MHz --center 3.55GHz --level -3`;

export function addSynth(program: Command): void {
  program
    .command('synth')
    .description('write the samples of a sentence, waveform or scene')
    .argument('<spec>', 'a .radar file, or a sentence in quotes')
    .requiredOption('-o, --output <file>', '.sigmf-meta, .sigmf, .npy, .cf32, .ci16, .ci8, .wav, .h5, or - for a pipe')
    .option('--name <block>', 'which waveform or scene of the file')
    .option('--fs <rate>', 'the sample rate, such as 20MHz', parseRate)
    .option('--center <frequency>', 'the frequency that the receiver is tuned to', parseFrequency)
    .option('--snr <dB>', "add noise: each pulse's power over the noise's in the whole band", parseDb)
    .option('--seed <n>', "the seed of the noise and of every draw (default: the spec's, or 0)", parseWhole)
    .option('--pad <time>', 'time with no signal before and after each waveform', parseTime)
    .option('--datatype <name>', 'how SigMF, WAV or a pipe stores samples, such as ci16_le', parseDatatypeOption)
    .option('--level <dBFS>', "the peak's level (default: -1 for integers; floating point is not scaled)", parseLevel)
    .option('--count <n>', 'draw this many trials, as FILE-000, FILE-001…, with a CSV of their parameters', parseCount)
    .option('--pulses <file>', 'also write a CSV with a row for each pulse')
    .option('--skip-out-of-band', 'leave out the pulses that miss the band, instead of refusing the spec')
    .addHelpText('after', EXAMPLES)
    .action(async (spec: string, flags: SynthFlags) => (await import('../run-synth.js')).runSynth(spec, flags));
}

function parseLevel(text: string): number {
  return parseDb(text.replace(/dBFS\s*$/i, 'dB'));
}
