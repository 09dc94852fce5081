import { type Command, Option } from 'commander';

export function addLsp(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'speak over standard input and output, which is the only way')
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .addHelpText('after', '\nExample:\n  sig2text lsp --stdio')
    .action(async () => {
      const { startServer } = await import('../../../lsp/server.js');
      startServer();
    });
}
