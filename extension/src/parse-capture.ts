/** Parse Capture: a recording's radar text, beside the report that shows each pulse with its re-synthesis. */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Uri, ViewColumn, window, workspace } from 'vscode';
import { type CommandLine, causeOf, plain } from './command-line.js';
import { LANGUAGE } from './documents.js';

/** The options that a refusal may name as its mend, each with an example. */
const MENDING_OPTIONS: Readonly<Record<string, string>> = {
  '--fs': '20MHz',
  '--datatype': 'ci16_le',
  '--array': 'iq',
  '--channel': '0',
  '--sample-axis': '1',
};

/** The last answers, since a folder's recordings mostly share a rate. They are offered, never assumed. */
const lastAnswers = new Map<string, string>();

/** Asks for whatever the file does not say itself, until it parses or the user gives up. */
async function parseAsking(cli: CommandLine, path: string, args: readonly string[]): Promise<string | undefined> {
  const answers = new Map<string, string>();
  for (;;) {
    const given = Array.from(answers, ([option, value]) => `${option}=${value}`);
    const title = `Parsing ${basename(path)}`;
    const outcome = await cli.run({
      title,
      args: ['parse', ...args, ...given, '--', basename(path)],
      cwd: dirname(path),
    });
    if (!outcome || outcome.succeeded) return outcome?.stdout;
    const cause = causeOf(outcome);
    const option = cause.match(/--[a-z-]+/g)?.find((name) => name in MENDING_OPTIONS);
    if (!option) throw new Error(cause);
    const answer = await window.showInputBox({
      title: `Parse Capture: ${option}`,
      prompt: plain(cause),
      placeHolder: MENDING_OPTIONS[option],
      value: lastAnswers.get(option),
      ignoreFocusOut: true,
    });
    if (!answer) return undefined;
    answers.set(option, answer);
    lastAnswers.set(option, answer);
  }
}

export async function parseCapture(cli: CommandLine, given: Uri | undefined, args: readonly string[]): Promise<void> {
  const uri = given ?? (await window.showOpenDialog({ title: 'Parse Capture', openLabel: 'Parse' }))?.[0];
  if (!uri) return;
  const folder = await mkdtemp(join(tmpdir(), 'sig2text-'));
  try {
    const reportPath = join(folder, 'report.html');
    const content = await parseAsking(cli, uri.fsPath, [...args, '--report', reportPath]);
    if (content === undefined) return;
    await window.showTextDocument(await workspace.openTextDocument({ language: LANGUAGE, content }), ViewColumn.One);
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const panel = window.createWebviewPanel('sig2text.report', basename(uri.fsPath), place, { localResourceRoots: [] });
    panel.webview.html = await readFile(reportPath, 'utf8');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
