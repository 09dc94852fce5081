/** Uses each feature of the packaged extension once: use-extension.ts CODE_SERVER_PREFIX FOLDER [--screenshots] */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Workbench, withWorkbench } from './workbench.js';

const [prefix, folder, flag] = process.argv.slice(2);
const workspace = join(folder, 'radars');
const EXAMPLES = readFileSync('extension/walkthrough/examples.radar', 'utf8');
const RECORDED = 'FC Costas cf 3 FH 0.8 Code 4 7 1 6 5 2 3 pw 70 pri 250 pulses 4 snr 0';
/** The extension kills a job that has not stopped by then. */
const CANCELLING_MS = 3500;

function bytesIn(path: string): number {
  const files = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return files.reduce((sum, file) => sum + statSync(join(path, file)).size, 0);
}

async function screenshot({ page }: Workbench, name: string): Promise<void> {
  if (flag !== '--screenshots') return;
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1500);
  await page.screenshot({ path: `extension/media/${name}.png` });
}

async function replaceText({ page }: Workbench, text: string): Promise<void> {
  await page.locator('.editor-instance .view-lines').first().click();
  await page.keyboard.press('Control+A');
  await page.keyboard.insertText(text);
}

const STEPS: Record<string, (code: Workbench) => Promise<void>> = {
  async 'a diagnostic'(code) {
    await code.page.locator('.squiggly-error').waitFor();
    await code.line('LFN').getByText('LFN').hover();
    await code.page.locator('.monaco-hover').getByText('"LFN" is not a modulation').waitFor();
  },
  async 'a quick fix'(code) {
    await code.line('LFN').getByText('LFN').click();
    await code.page.locator('.lightBulbWidget').waitFor();
    await code.page.keyboard.press('Control+.');
    await code.page.locator('.action-widget').getByText('Write "LFM"').waitFor();
    await code.page.keyboard.press('Enter');
    await code.line(/FM\sLFM/).waitFor();
    await code.page.locator('.squiggly-error').waitFor({ state: 'detached' });
  },
  async 'the preview, from its lens'(code) {
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.lens('Preview').click();
    await code.webview.getByText('peak sidelobe −13.3 dB').waitFor();
  },
  async 'a completion'(code) {
    await replaceText(code, 'PM Bar');
    await code.page.keyboard.press('Control+Space');
    await code.page.locator('.suggest-widget').getByText('Barker').first().waitFor();
    await code.page.keyboard.press('Escape');
  },
  async 'the preview after an edit'(code) {
    await code.page.keyboard.insertText('ker cf 20 code_length 13');
    await code.webview.getByText('peak sidelobe −22.3 dB').waitFor();
  },
  async 'markup in an error stays text'(code) {
    await replaceText(code, 'import "<img src=x>"');
    await code.webview.locator('#problem', { hasText: '<img src=x>' }).waitFor();
    assert.equal(await code.webview.locator('img').count(), 0);
  },
  async 'the preview of a billion samples'(code) {
    await replaceText(code, 'FM LFM cf 0 B 50 pw 10s');
    await code.webview.getByText('1,000,000,000 samples').waitFor();
  },
  async 'an export of unsaved text'(code) {
    await replaceText(code, 'FM CW cf 1 pw 10\nFM LFM cf 20 B 5 pw 30');
    await code.command('Radar: Export IQ');
    await code.answer('Export IQ');
    await code.notification('Wrote waveforms.sigmf-meta').waitFor();
    assert.equal(statSync(join(workspace, 'waveforms.sigmf-data')).size, 3000 * 8);
  },
  async 'a picture saved'(code) {
    await code.command('Radar: Save Picture');
    await code.answer('Save Picture');
    await code.notification('Wrote waveforms.png').waitFor();
  },
  async 'a round trip'(code) {
    await code.command('Radar: Check Round Trip');
    await code.notification('comes back from its samples').waitFor();
    await code.command('View: Toggle Panel Visibility');
  },
  async 'a dataset, with progress, cancelled'(code) {
    await replaceText(code, 'dataset big { count 3e6 length 32 snr 0 class a { FM LFM cf 9..20 B 5 pw 0.2 } }');
    await code.lens('Build dataset').click();
    await code.answer('Folder for the Dataset');
    const progress = code.notification(/% of 3M examples/);
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await code.page.waitForTimeout(CANCELLING_MS);
    const bytes = bytesIn(join(workspace, 'big'));
    await code.page.waitForTimeout(1000);
    assert.equal(bytesIn(join(workspace, 'big')), bytes, 'the build has stopped');
    assert.equal(await code.notification('Wrote big').count(), 0);
  },
  async 'the preview follows the cursor'(code) {
    await code.command('Notifications: Clear All Notifications');
    writeFileSync(join(workspace, 'waveforms.radar'), EXAMPLES);
    await code.command('File: Revert File');
    await code.line('harbour').waitFor();
    await code.goTo(EXAMPLES, 'scene harbour');
    await code.webview.getByText('scene harbour').waitFor();
    await code.goTo(EXAMPLES, 'FC Costas');
    await code.webview.getByText('FC Costas cf 20').waitFor();
    await screenshot(code, 'preview');
  },
  async 'a capture parsed'(code) {
    await code.command('View: Close All Editors');
    await code.command('View: Toggle Primary Side Bar Visibility');
    // The rows move while the explorer catches up with the new files.
    await code.page.locator('.explorer-item', { hasText: 'big' }).waitFor();
    await code.page.locator('.explorer-item', { hasText: 'recording.ci16' }).click({ button: 'right' });
    const item = code.page.getByRole('menuitem', { name: 'Parse Capture into Emitters' });
    await item.hover();
    // A menu ignores a click that comes at once.
    await item.click({ delay: 300 });
    await code.answer('--fs', '20MHz');
    await code.line(/FC\sCostas.*Code\s4\s7\s1\s6\s5\s2\s3/).waitFor();
    await code.webview.getByText('Re-synthesis', { exact: true }).first().waitFor();
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.command('View: Reset Editor Group Sizes');
    await screenshot(code, 'parse');
  },
  async 'the examples, from the walkthrough'(code) {
    await code.command('Welcome: Open Walkthrough');
    await code.pick('Get started with radar waveforms');
    await code.page.getByRole('button', { name: 'Open the examples' }).click();
    await code.line(/waveform\ssearch/).waitFor();
  },
};

mkdirSync(workspace);
const openFile = join(workspace, 'waveforms.radar');
writeFileSync(openFile, 'FM LFN cf 20 B 5\n');
execFileSync(process.execPath, [
  'dist/cli.js',
  'synth',
  RECORDED,
  '--fs',
  '20MHz',
  '-o',
  join(workspace, 'recording.ci16'),
]);

const setup = { prefix, home: join(folder, 'home'), vsix: join(folder, 'sig2text.vsix'), workspace, openFile };
await withWorkbench(setup, async (code) => {
  for (const [name, step] of Object.entries(STEPS)) {
    await step(code).catch(async (error) => {
      const path = join(tmpdir(), 'sig2text-vscode-failure.png');
      await code.page.screenshot({ path });
      throw new Error(`failed at ${name}; see ${path}`, { cause: error });
    });
    console.log(`ok ${name} (${(performance.now() / 1000).toFixed(0)} s)`);
  }
});
