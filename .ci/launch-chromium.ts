import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** A headless Chromium, installed if need be, that can resolve no host but this machine. */
export function launchChromium(): Promise<Browser> {
  const installer = join(import.meta.dirname, 'install-chromium.sh');
  return chromium.launch({
    executablePath: execFileSync('bash', [installer], { encoding: 'utf8' }).trim(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
