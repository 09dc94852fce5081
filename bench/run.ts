/** Runs every `bench/NAME.bench.ts`, or the named ones, each in its own process: `npm run bench -- parse dataset`. */
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

const SUFFIX = '.bench.ts';
const known = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;

console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}`);
for (const name of names) {
  if (!known.includes(name)) throw new Error(`no benchmark is called ${name}; there are ${known.join(', ')}`);
  console.log(`\n== ${name}`);
  const script = join(import.meta.dirname, name + SUFFIX);
  if (spawnSync(process.execPath, ['--import', 'tsx', script], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
