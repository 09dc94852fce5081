import type { Command } from 'commander';

export function addCheck(program: Command): void {
  program
    .command('check')
    .description('report every error in specs, with its fix')
    .argument('<file...>', '.radar files, folders of them, quoted sentences, or - for standard input')
    .option('--strict', 'fail on warnings too')
    .option('--hints', 'also show hints, such as sentences that name the same samples')
    .addHelpText('after', '\nExample:\n  sig2text check "PM P2 cf 20 code_length 6"')
    .action(async (specs: string[], options: { strict?: boolean; hints?: boolean }) => {
      const { checkSpecs } = await import('../check-specs.js');
      if (!checkSpecs(specs, options)) process.exitCode = 1;
    });
}
