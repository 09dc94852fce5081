import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const CLI = join(import.meta.dirname, '../dist/cli.js');

/** Runs the built command, as a user's shell would. */
export function sig2text(args: string[], options = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [CLI, ...args], {
    timeout: 60_000,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 28,
    ...options,
    encoding: 'utf8',
  });
  // The call blocks, so the test's own time limit could never end it.
  if (error?.code === 'ETIMEDOUT') throw new Error(`the command stalled: sig2text ${args.join(' ')}`);
  return { status, stdout, stderr };
}

/** An empty folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sig2text-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
