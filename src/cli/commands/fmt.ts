import type { Command } from 'commander';

export function addFmt(program: Command): void {
  program
    .command('fmt')
    .description('rewrite specs in canonical form, keeping their comments')
    .argument('<file...>', '.radar files or folders of them; a quoted sentence, or - for standard input, is printed')
    .option('--check', 'change nothing, and fail if a spec is not in canonical form')
    .option('--stdout', 'print the result, and leave the file as it is')
    .addHelpText('after', '\nExample:\n  sig2text fmt "fm lfm b 5 cf 20 pc barker code_length 13"')
    .action(async (specs: string[], options: { check?: boolean; stdout?: boolean }) => {
      const { formatSpecs } = await import('../format-specs.js');
      if (!(await formatSpecs(specs, options))) process.exitCode = 1;
    });
}
