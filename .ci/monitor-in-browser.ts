/** Runs the demo and watches its page in Chromium. Give a folder to keep screenshots in it. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { launchChromium } from './launch-chromium.js';

const [screenshots] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 940 } });
page.setDefaultTimeout(60_000);
const demo = spawn(process.execPath, ['dist/cli.js', 'monitor', 'demo', '--play', '20s'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exited = once(demo, 'exit');

async function shoot(name: string): Promise<void> {
  if (screenshots) await page.screenshot({ path: join(screenshots, `${name}.png`), fullPage: true });
}

try {
  const url = new URL(String((await Promise.race([once(demo.stdout, 'data'), exited]))[0]).trim());
  const problems: string[] = [];
  page.on('request', (request) => request.url().startsWith(url.origin) || problems.push(`loaded ${request.url()}`));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  const grant = (user: string, text: RegExp) =>
    page.locator('#grants tr', { hasText: user }).filter({ hasText: text }).first();

  await page.goto(url.origin);
  await page.getByRole('button', { name: 'Sign in' }).waitFor();
  await shoot('signed-out');
  await page.goto(url.href);
  await grant('Port LTE', /3550–3570 MHz\s*granted/).waitFor();
  assert.equal(page.url(), `${url.origin}/`, 'the token leaves the address');
  assert.equal(await page.locator('#map .closure').count(), 0, 'nothing is closed before the radar starts');
  await grant('Ferry', /denied no fresh report/).waitFor();
  await shoot('granted');

  await grant('Port LTE', /3550–3570 MHz\s*revoked radar detected/).waitFor();
  await page.locator('#map .closure').waitFor();
  await grant('Port LTE', /3570–3590 MHz\s*granted/).waitFor();
  assert.equal(await grant('Campus WLAN', /revoked/).count(), 0, 'a user far from the radar keeps its grant');
  await grant('Campus WLAN', /3550–3570 MHz\s*granted/).waitFor();
  await shoot('revoked');

  // The map as it was before the demo began. The panel is redrawn too often to click an element of it.
  const box = await page.locator('#timeline').boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + 0.12 * box.width, box.y + 26);
  await page.getByText('looking back').waitFor();
  assert.equal(await page.locator('#map .closure').count(), 0);
  await page.getByRole('button', { name: 'Back to now' }).click();
  await page.getByText('live', { exact: true }).waitFor();
  await page.emulateMedia({ colorScheme: 'dark' });
  await shoot('dark');
  await page.setViewportSize({ width: 420, height: 800 });
  await shoot('narrow');

  demo.kill('SIGINT');
  assert.deepEqual(await exited, [0, null]);
  await page.getByText('the manager does not answer').waitFor();
  assert.deepEqual(problems, []);
  console.log("Chromium saw the demo's grant revoked");
} finally {
  demo.kill('SIGINT');
  await browser.close();
}
