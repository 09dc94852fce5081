/** A real VS Code, served on this machine and driven as a user would drive it. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, FrameLocator, Locator, Page } from 'playwright-core';
import { launchChromium } from '../launch-chromium.js';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.tips.enabled': false,
  'breadcrumbs.enabled': false,
  'editor.minimap.enabled': false,
  'editor.fontSize': 13,
  'editor.fontFamily': 'JetBrains Mono, monospace',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
};
const SERVER_FLAGS = [
  ...['--bind-addr', '127.0.0.1:0', '--auth', 'none'],
  ...['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust', '--disable-proxy'],
];
const PATIENCE_MS = 45_000;

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    server.stdout?.on('data', (data) => {
      const address = /listening on (http:\S+)/.exec(data)?.[1];
      if (address) resolve(address);
    });
    server.on('exit', () => reject(new Error('code-server ended')));
  });
}

export class Workbench {
  constructor(readonly page: Page) {}

  async command(name: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${name}`);
    await this.pick(name);
  }

  async pick(name: string): Promise<void> {
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: name }).first().click();
  }

  /** Types into the box that a command has opened, or accepts what it offers. */
  async answer(title: string, text?: string): Promise<void> {
    await this.page.locator('.quick-input-title', { hasText: title }).waitFor();
    if (text !== undefined) await this.page.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Puts the cursor on the line of `text`, which the editor holds, where `words` first stand. */
  async goTo(text: string, words: string): Promise<void> {
    await this.page.keyboard.press('Control+G');
    await this.page.locator('.quick-input-box input').fill(`:${text.slice(0, text.indexOf(words)).split('\n').length}`);
    await this.pick('line');
  }

  line(text: string | RegExp): Locator {
    return this.page.locator('.editor-instance .view-line', { hasText: text }).first();
  }

  lens(title: string): Locator {
    return this.page.locator('.codelens-decoration a', { hasText: title });
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** The page in the webview that was opened last. */
  get webview(): FrameLocator {
    return this.page.locator('iframe.webview').last().contentFrame().frameLocator('#active-frame');
  }
}

export interface Setup {
  /** Where code-server is installed. */
  readonly prefix: string;
  /** An empty folder for its settings and extensions. */
  readonly home: string;
  readonly vsix: string;
  readonly workspace: string;
  readonly openFile: string;
}

export async function withWorkbench(setup: Setup, use: (workbench: Workbench) => Promise<void>): Promise<void> {
  const { prefix, home, vsix, workspace, openFile } = setup;
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify(SETTINGS));
  // The launcher script would use whichever Node is on PATH, and this needs its own.
  const node = join(prefix, 'bin/node');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const base = [entry, '--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  const env = { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}' };
  execFileSync(node, [...base, '--install-extension', vsix], { env });

  const server = spawn(node, [...base, ...SERVER_FLAGS], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  let browser: Browser | undefined;
  try {
    const address = await addressOf(server);
    browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const payload = JSON.stringify([['openFile', `vscode-remote://${new URL(address).host}${openFile}`]]);
    await page.goto(`${address}?${new URLSearchParams({ folder: workspace, payload })}`);
    await use(new Workbench(page));
  } finally {
    await browser?.close();
    // Its whole group, so that the extension host ends too.
    if (server.pid) process.kill(-server.pid);
  }
}
