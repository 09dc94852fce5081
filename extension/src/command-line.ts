/** Runs the bundled `sig2text` command, with its progress in a notification that can cancel it. */
import { type ChildProcess, fork } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { type Disposable, ProgressLocation, window } from 'vscode';

export interface Job {
  readonly title: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  /** For standard input. */
  readonly input?: string;
}

export interface Outcome {
  readonly succeeded: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** What the command's `Progress` sends to a parent process. */
interface ProgressMessage {
  readonly progress?: { readonly line: string; readonly share?: number };
}

/** In the desktop editor `process.execPath` is Electron, which this turns into plain Node. */
export const NODE_ENVIRONMENT = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1' };

/** How long a cancelled job has to remove its unfinished files. */
const GRACE_MS = 3000;
const SHOW_OUTPUT = 'Show Output';

function stop(child: ChildProcess): void {
  child.kill('SIGINT');
  setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
}

/** A notification reads `[text](command:…)` as a link, and a message may quote a user's file. */
export function plain(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** The line of a failed run that names the cause. */
export function causeOf({ stderr, stdout }: Outcome): string {
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? (stderr.trim() || stdout.trim()).split('\n').at(-1);
  return cause || 'sig2text stopped without saying why.';
}

export class CommandLine implements Disposable {
  readonly output = window.createOutputChannel('Radar');
  private readonly running = new Set<ChildProcess>();

  constructor(private readonly cliPath: string) {}

  /** Undefined if the user cancelled it. */
  async run({ title, args, cwd, input }: Job): Promise<Outcome | undefined> {
    const options = { title: plain(title), location: ProgressLocation.Notification, cancellable: true };
    return window.withProgress(options, async (notification, cancellation) => {
      this.output.appendLine(`> sig2text ${args.join(' ')}`);
      const child = fork(this.cliPath, args, { cwd, env: NODE_ENVIRONMENT, execArgv: [], silent: true });
      this.running.add(child);
      cancellation.onCancellationRequested(() => stop(child));
      let shownShare = 0;
      child.on('message', ({ progress }: ProgressMessage) => {
        const share = Math.max(shownShare, progress?.share ?? 0);
        notification.report({ message: progress?.line, increment: 100 * (share - shownShare) || undefined });
        shownShare = share;
      });
      // A command that refuses its options ends without reading its input.
      child.stdin?.on('error', () => {}).end(input);
      const [code, stdout, stderr] = await Promise.all([
        new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject)),
        child.stdout ? text(child.stdout) : '',
        child.stderr ? text(child.stderr) : '',
      ]).finally(() => this.running.delete(child));
      this.output.append(stderr);
      return cancellation.isCancellationRequested ? undefined : { succeeded: code === 0, stdout, stderr };
    });
  }

  showSuccess(message: string): void {
    window.showInformationMessage(plain(message), SHOW_OUTPUT).then((choice) => choice && this.output.show(true));
  }

  showFailure(message: string): void {
    window.showErrorMessage(plain(message), SHOW_OUTPUT).then((choice) => choice && this.output.show(true));
  }

  dispose(): void {
    for (const child of this.running) stop(child);
    this.output.dispose();
  }
}
