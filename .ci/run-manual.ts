/** Follows each page of the manual in an empty folder: checks its `radar` examples and runs its `sh` ones. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { examplesOf, manualPages } from './manual.js';

const root = mkdtempSync(join(tmpdir(), 'sig2text-manual-'));
const bin = join(root, 'node_modules', '.bin');
mkdirSync(bin, { recursive: true });
symlinkSync(resolve('.'), join(root, 'node_modules', 'sig2text'));
symlinkSync(resolve('dist/cli.js'), join(bin, 'sig2text'));
const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };

for (const page of process.argv.length > 2 ? process.argv.slice(2) : manualPages()) {
  const cwd = mkdtempSync(join(root, 'page-'));
  const started = performance.now();
  let count = 0;
  for (const { language, text, fileName } of examplesOf(page)) {
    const file = fileName ?? 'example.radar';
    if (language === 'radar' || fileName) writeFileSync(join(cwd, file), text);
    if (language !== 'radar' && language !== 'sh') continue;
    const script = language === 'sh' ? text : `sig2text check ${file}`;
    const run = spawnSync('bash', ['-euo', 'pipefail', '-c', script], {
      cwd,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    count++;
    if (run.status === 0) continue;
    console.error(`${page}: this example failed:\n${text}\n${run.stdout.slice(-2000)}${run.stderr.slice(-2000)}`);
    process.exitCode = 1;
  }
  console.log(`${page}: ${count} examples in ${((performance.now() - started) / 1000).toFixed(1)} s`);
}
rmSync(root, { recursive: true });
