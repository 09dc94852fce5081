import { type Command, Option } from 'commander';
import { THEMES } from '../../plot/theme.js';
import { PULSE_VIEWS } from '../../plot/views/names.js';
import { addCaptureOptions } from '../capture-options.js';
import { parseCount, parseDb, parseTime, parseWhole } from '../options.js';

const EXAMPLES = `
Examples:
  sig2text plot "PM Barker cf 20 code_length 13" -o barker.png
  sig2text plot radars.radar --name search --view ambiguity -o ambiguity.svg
  sig2text plot recording.ci16 --fs 20MHz --start 1ms --duration 200us -o pulse.png`;

export function addPlot(program: Command): void {
  const command = program
    .command('plot')
    .description('draw a waveform, scene, dataset or capture')
    .argument('<input>', 'a .radar file, a quoted sentence, or a capture')
    .requiredOption('-o, --output <file>', 'the picture to write: .svg or .png')
    .addOption(new Option('--theme <name>', 'colours; auto follows the viewer, and is light in a PNG').choices(THEMES))
    .option('--width <pixels>', 'the width on a page; a PNG has two pixels for each (default: 1280)', parseCount)
    .optionsGroup('For a spec:')
    .option('--spec', 'take the input as a spec, even if it is - (standard input)')
    .option('--name <block>', 'which block of the file to draw')
    .addOption(new Option('--view <names...>', "only these views of a waveform's pulse").choices(PULSE_VIEWS))
    .option('--snr <dB>', 'add noise at this SNR', parseDb)
    .option('--seed <n>', 'the seed of every random draw', parseWhole)
    .optionsGroup('For a capture (--fs and --center also tune a spec):')
    .option('--start <time>', 'where to start, such as 1.5ms', parseTime)
    .option('--duration <time>', 'how much to draw', parseTime)
    .option('--row <n>', 'which row of an array, or which SigMF capture, from 0', parseWhole);
  addCaptureOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (input, flags) => (await import('../run-plot.js')).runPlot(input, flags));
}
