/** The commands that work on the statement at the cursor. They take the text as it stands, saved or not. */
import { basename, join, parse, resolve } from 'node:path';
import { type SaveDialogOptions, type TextEditor, Uri, window } from 'vscode';
import type { Target } from '../../src/io/preview.js';
import { type CommandLine, causeOf, type Outcome } from './command-line.js';
import { cursorOf, folderOf } from './documents.js';
import { SpecThread } from './spec-thread.js';

interface Subject extends Target {
  readonly folder: string;
  /** The block's name, or else the file's. */
  readonly label: string;
}

const IQ_FORMATS = {
  SigMF: ['sigmf-meta', 'sigmf'],
  NumPy: ['npy'],
  'Raw samples': ['cf32', 'ci16', 'ci8'],
  WAV: ['wav'],
  HDF5: ['h5'],
};

export class SpecCommands {
  constructor(
    private readonly cli: CommandLine,
    private readonly workerPath: string,
  ) {}

  async exportIq(editor: TextEditor): Promise<void> {
    const subject = await this.subjectOf(editor);
    if (subject.kind === 'dataset') return this.buildDataset(editor);
    await this.save(['synth'], subject, '.sigmf-meta', { title: 'Export IQ', filters: IQ_FORMATS });
  }

  async savePicture(editor: TextEditor): Promise<void> {
    const filters = { Pictures: ['png', 'svg'] };
    await this.save(['plot', '--spec'], await this.subjectOf(editor), '.png', { title: 'Save Picture', filters });
  }

  async buildDataset(editor: TextEditor): Promise<void> {
    const subject = await this.subjectOf(editor);
    if (subject.kind !== 'dataset') throw new Error('Put the cursor in a dataset block.');
    // A save dialog could not name a folder that exists, which is how a build is resumed.
    const folder = await window.showInputBox({
      title: 'Folder for the Dataset',
      prompt: 'An unfinished build in that folder goes on from where it stopped.',
      value: join(subject.folder, subject.label),
    });
    if (folder) await this.write(['dataset'], subject, resolve(subject.folder, folder));
  }

  async roundtrip(editor: TextEditor): Promise<void> {
    const subject = await this.subjectOf(editor);
    const outcome = await this.run(`Checking the round trip of ${subject.label}`, ['roundtrip'], subject);
    if (!outcome) return;
    if (outcome.stdout) this.cli.output.show(true);
    if (outcome.succeeded) this.cli.showSuccess(`${subject.label} comes back from its samples.`);
    else this.cli.showFailure(`The round trip of ${subject.label} failed: ${causeOf(outcome)}`);
  }

  private async subjectOf(editor: TextEditor): Promise<Subject> {
    const thread = new SpecThread(this.workerPath);
    const target = await thread.run('targetAt', cursorOf(editor)).finally(() => thread.dispose());
    return { ...target, folder: folderOf(editor.document), label: target.name ?? parse(editor.document.fileName).name };
  }

  private async save(command: string[], subject: Subject, suffix: string, dialog: SaveDialogOptions): Promise<void> {
    const defaultUri = Uri.file(join(subject.folder, subject.label + suffix));
    const uri = await window.showSaveDialog({ ...dialog, defaultUri });
    if (uri) await this.write(command, subject, uri.fsPath);
  }

  private async write(command: string[], subject: Subject, path: string): Promise<void> {
    const outcome = await this.run(`Writing ${basename(path)}`, command, subject, ['--output', path]);
    if (outcome?.succeeded) this.cli.showSuccess(`Wrote ${basename(path)}.`);
    else if (outcome) this.cli.showFailure(causeOf(outcome));
  }

  private async run(
    title: string,
    command: string[],
    subject: Subject,
    more: string[] = [],
  ): Promise<Outcome | undefined> {
    const naming = subject.name === undefined ? [] : [`--name=${subject.name}`];
    const outcome = await this.cli.run({
      title,
      args: [...command, '-', ...naming, ...more],
      cwd: subject.folder,
      input: subject.text,
    });
    this.cli.output.append(outcome?.stdout ?? '');
    return outcome;
  }
}
