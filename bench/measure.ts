/** What the benchmarks share: CPU timing, and running a baseline in Python. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** The CPU seconds that this process, all threads together, spends on `work`. */
export async function cpuSecondsOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** Runs `bench/baselines/NAME.py` with $PYTHON, and returns the JSON that it prints. */
export function runBaseline<Result>(name: string, ...args: readonly (string | number)[]): Result {
  const script = join(import.meta.dirname, 'baselines', `${name}.py`);
  const output = execFileSync(process.env.PYTHON ?? 'python3', [script, ...args.map(String)], { encoding: 'utf8' });
  return JSON.parse(output);
}
