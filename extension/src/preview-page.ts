/** The preview's page, and the messages that it exchanges with the extension. */
import { html } from '../../src/plot/markup.js';
import { htmlPage } from '../../src/plot/page.js';

export interface ToPage {
  /** A new picture. Its text has been escaped. */
  readonly markup?: string;
  /** Why the picture is out of date, or empty if it is not. */
  readonly problem: string;
}

/** Sent on loading, when the page has no picture, and on each change of width. */
export interface FromPage {
  readonly width: number;
}

const STYLE = `
body{max-width:none;padding:0;overflow-y:scroll}
#problem{position:fixed;inset:auto 12px 12px;z-index:1;margin:0;padding:8px 12px;white-space:pre-wrap;
background:var(--vscode-editorWidget-background);border-left:3px solid var(--warning);box-shadow:0 2px 8px #0005}
#problem:empty{display:none}
#problem:not(:empty)+main{opacity:.35;transition:opacity .2s .4s}`;

const SCRIPT = `
const vscode = acquireVsCodeApi();
const picture = document.querySelector('main');
let width = 0;
addEventListener('message', ({ data }) => {
  if (data.markup) picture.innerHTML = data.markup;
  document.getElementById('problem').textContent = data.problem;
});
new ResizeObserver(() => {
  if (picture.clientWidth === width || picture.clientWidth === 0) return;
  width = picture.clientWidth;
  vscode.postMessage({ width });
}).observe(picture);`;

export function previewPage(): Promise<string> {
  const body = html`<p id="problem" role="status"></p><main></main>`;
  return htmlPage({ title: 'Preview', body, style: STYLE, script: SCRIPT });
}
