/** The VS Code client. The language server and every job are the bundled command line, run in processes of their own. */
import { readFile } from 'node:fs/promises';
import { commands, type ExtensionContext, type TextEditor, type Uri, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { CommandLine, NODE_ENVIRONMENT } from './command-line.js';
import { LANGUAGE, revealStatement } from './documents.js';
import { parseCapture } from './parse-capture.js';
import { Preview } from './preview.js';
import { SpecCommands } from './spec-commands.js';
import { SpecThread } from './spec-thread.js';

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const cliPath = context.asAbsolutePath('dist/cli.js');
  const workerPath = context.asAbsolutePath('dist/workers/preview.js');
  const cli = new CommandLine(cliPath);
  const preview = new Preview(new SpecThread(workerPath));
  const spec = new SpecCommands(cli, workerPath);

  async function newFile(): Promise<void> {
    const content = await readFile(context.asAbsolutePath('walkthrough/examples.radar'), 'utf8');
    await preview.show(
      await window.showTextDocument(await workspace.openTextDocument({ language: LANGUAGE, content })),
    );
  }

  /** A lens gives its document and line, the editor's title gives its document, and the palette gives nothing. */
  const atStatement = (run: (editor: TextEditor) => Promise<void>) => async (uri?: string | Uri, line?: unknown) =>
    run(await revealStatement(uri, typeof line === 'number' ? line : undefined));

  const handlers: Record<string, (...args: never[]) => unknown> = {
    newFile,
    preview: atStatement((editor) => preview.show(editor)),
    drawAgain: () => preview.drawAgain(),
    exportIq: atStatement((editor) => spec.exportIq(editor)),
    savePicture: atStatement((editor) => spec.savePicture(editor)),
    roundtrip: atStatement((editor) => spec.roundtrip(editor)),
    buildDataset: atStatement((editor) => spec.buildDataset(editor)),
    parseCapture: (uri?: Uri) => parseCapture(cli, uri, []),
    parseEmitters: (uri?: Uri) => parseCapture(cli, uri, ['--emitters']),
  };
  context.subscriptions.push(cli, preview);
  for (const [name, handler] of Object.entries(handlers)) {
    const guarded = async (...args: never[]): Promise<void> => {
      try {
        await handler(...args);
      } catch (error) {
        cli.showFailure((error as Error).message);
      }
    };
    context.subscriptions.push(commands.registerCommand(`sig2text.${name}`, guarded));
  }

  client = new LanguageClient(
    'sig2text',
    'Radar Language Server',
    { command: process.execPath, args: [cliPath, 'lsp', '--stdio'], options: { env: NODE_ENVIRONMENT } },
    { documentSelector: [{ language: LANGUAGE }] },
  );
  await client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}
