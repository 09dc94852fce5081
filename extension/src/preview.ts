/** The panel that shows the statement at the cursor. Only the newest state is drawn, however fast the user types. */
import { basename } from 'node:path';
import { Disposable, type TextEditor, ViewColumn, type WebviewPanel, window, workspace } from 'vscode';
import { cursorOf, isRadar } from './documents.js';
import { type FromPage, previewPage, type ToPage } from './preview-page.js';
import type { SpecThread } from './spec-thread.js';

/** One keystroke raises several events. */
const SETTLE_MS = 40;
/** A picture that is already out of date may take this long; starting a new thread would cost more than waiting. */
const STALE_MS = 1500;
const GIVE_UP_MS = 20_000;

interface Drawing {
  readonly abort: AbortController;
  /** Set once the text or the cursor has moved on. */
  staleTimer?: NodeJS.Timeout;
}

export class Preview implements Disposable {
  private panel: WebviewPanel | undefined;
  private editor: TextEditor | undefined;
  private width = 0;
  private seed: number | undefined;
  private shownKey: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private drawing: Drawing | undefined;

  constructor(private readonly thread: SpecThread) {}

  async show(editor: TextEditor): Promise<void> {
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    if (this.panel) {
      this.panel.reveal(this.panel.viewColumn === editor.viewColumn ? place.viewColumn : undefined, true);
      return this.follow(editor);
    }
    const panel = window.createWebviewPanel('sig2text.preview', 'Preview', place, {
      enableScripts: true,
      localResourceRoots: [],
    });
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage(({ width }: FromPage) => {
        [this.width, this.shownKey] = [width, undefined];
        this.update();
      }),
      window.onDidChangeActiveTextEditor((active) => this.follow(active)),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      workspace.onDidChangeTextDocument(({ document }) => document === this.editor?.document && this.update()),
      // It may be one that the file on show imports.
      workspace.onDidSaveTextDocument((document) => isRadar(document) && this.update()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.drawing?.abort.abort();
      this.thread.dispose();
      [this.panel, this.seed, this.width] = [undefined, undefined, 0];
    });
    this.panel = panel;
    this.follow(editor);
    panel.webview.html = await previewPage();
  }

  drawAgain(): void {
    this.seed = Math.floor(Math.random() * 1e6);
    this.update();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private follow(editor: TextEditor | undefined): void {
    if (!this.panel || !editor || !isRadar(editor.document)) return;
    if (editor.document !== this.editor?.document) this.seed = undefined;
    this.editor = editor;
    this.update();
  }

  private update(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.draw(), SETTLE_MS);
  }

  private async draw(): Promise<void> {
    const { panel, editor, drawing, width, seed, shownKey } = this;
    if (!panel?.visible || !editor || width === 0) return;
    if (drawing) {
      drawing.staleTimer ??= setTimeout(() => drawing.abort.abort(), STALE_MS);
      return;
    }
    const own: Drawing = { abort: new AbortController() };
    this.drawing = own;
    const tooLong = new Error('This takes too long to preview. Save Picture draws it in the background.');
    const limit = setTimeout(() => own.abort.abort(tooLong), GIVE_UP_MS);
    panel.title = `Preview ${basename(editor.document.fileName)}${seed === undefined ? '' : `, seed ${seed}`}`;
    try {
      const request = { ...cursorOf(editor), width, seed, shownKey };
      const { key, markup } = await this.thread.run('previewAt', request, own.abort.signal);
      if (markup) this.shownKey = key;
      this.send({ markup, problem: '' });
    } catch (error) {
      if (!own.staleTimer) this.send({ problem: (error as Error).message });
    }
    clearTimeout(limit);
    clearTimeout(own.staleTimer);
    this.drawing = undefined;
    if (own.staleTimer) await this.draw();
  }

  private send(message: ToPage): void {
    this.panel?.webview.postMessage(message);
  }
}
