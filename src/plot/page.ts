/** One self-contained HTML page. Its policy lets it load nothing, and run no script but the one it was given. */
import { type Content, html, Markup } from './markup.js';
import { FONT_FAMILY, PALETTES, type Palette, styleFor } from './theme.js';

export interface PageOptions {
  readonly title: string;
  readonly body: Content;
  /** More CSS, from the program and never from a user. The policy blocks `style` attributes. */
  readonly style?: string;
  /** JavaScript, from the program and never from a user. It runs after the body is read. */
  readonly script?: string;
  /** Lets the script fetch from the server that sent the page. */
  readonly connectsToSelf?: boolean;
}

function variablesOf({ series, ...plain }: Palette): string {
  const [accent, warning, good] = series;
  const named = Object.entries({ ...plain, accent, warning, good, bad: series[series.length - 1] });
  const numbered = series.map((colour, index) => [`series${index}`, colour]);
  return [...named, ...numbered].map(([name, colour]) => `--${name}:${colour};`).join('');
}

const VARIABLES: Palette = {
  paper: 'var(--paper)',
  ink: 'var(--ink)',
  faint: 'var(--faint)',
  grid: 'var(--grid)',
  series: PALETTES.light.series.map((_, index) => `var(--series${index})`),
};

/** In a VS Code webview, a class on the body names the editor's theme, which need not be the system's. */
const PAGE_STYLE = `
:root{color-scheme:light dark;${variablesOf(PALETTES.light)}}
@media (prefers-color-scheme:dark){:root{${variablesOf(PALETTES.dark)}}}
.vscode-dark,.vscode-high-contrast{color-scheme:dark;${variablesOf(PALETTES.dark)}}
.vscode-light,.vscode-high-contrast-light{color-scheme:light;${variablesOf(PALETTES.light)}}
body[class*=vscode-]{--paper:var(--vscode-editor-background)}
body{max-width:1000px;margin:0 auto;padding:16px 24px 48px;background:var(--paper);color:var(--ink);
font:14px/1.5 ${FONT_FAMILY};overflow-wrap:anywhere}
h1{font-size:22px;margin-bottom:4px}
h2{font-size:17px;margin-top:32px;padding-top:16px;border-top:1px solid var(--grid)}
h2:first-child{margin-top:0;border:0}
h3{font-size:14px;margin-bottom:8px}
a{color:var(--accent)}
code,pre{font:13px/1.5 ui-monospace,Menlo,Consolas,monospace}
pre{padding:10px 14px;border:1px solid var(--grid);border-radius:6px;white-space:pre-wrap}
table{border-collapse:collapse;margin:12px 0;font-variant-numeric:tabular-nums}
th,td{padding:4px 18px 4px 0;border-bottom:1px solid var(--grid);text-align:left;vertical-align:top}
th{color:var(--faint);font-weight:600;overflow-wrap:normal}
.figure{max-width:100%;height:auto}
.row{display:flex;flex-wrap:wrap;gap:6px;align-items:flex-start}
.note{color:var(--faint)}
.good{color:var(--good)}
.bad{color:var(--bad)}
${styleFor(VARIABLES)}`;

async function hashSource(source: string): Promise<string> {
  // A browser turns CRLF into LF before it hashes.
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(source.replaceAll('\r\n', '\n')));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

/** A figure goes into `body` as it is. The classes `row`, `note`, `good` and `bad` are there to use. */
export async function htmlPage({ title, body, style = '', script, connectsToSelf }: PageOptions): Promise<string> {
  const css = PAGE_STYLE + style;
  const policy = ["default-src 'none'", 'img-src data:', `style-src ${await hashSource(css)}`];
  if (script) policy.push(`script-src ${await hashSource(script)}`);
  if (connectsToSelf) policy.push("connect-src 'self'");
  policy.push("base-uri 'none'", "form-action 'none'");
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy.join('; '))}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(css)}</style>
</head>
<body>
${body}
${script && html`<script>${new Markup(script)}</script>`}
</body>
</html>
`.source;
}

export function table(header: readonly Content[], rows: readonly (readonly Content[])[]): Markup {
  const lines = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<table><thead><tr>${header.map((cell) => html`<th>${cell}</th>`)}</tr></thead><tbody>${lines}</tbody></table>`;
}
