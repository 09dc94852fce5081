import { afterEach, expect, test, vi } from 'vitest';
import { Progress } from '../../src/cli/progress.js';

afterEach(() => vi.unstubAllEnvs());

function shown(isTTY, options, steps) {
  vi.stubEnv('TERM', 'xterm');
  let output = '';
  let timeMs = 0;
  const stream = { isTTY, write: (text) => (output += text) };
  const progress = new Progress({ unit: 'examples', stream, nowMs: () => timeMs, ...options });
  for (const [atMs, count] of steps) {
    timeMs = atMs;
    progress.advance(count);
  }
  progress.clear();
  return output;
}

test('a log gets plain lines, and resumed work does not count towards the rate', () => {
  const output = shown(false, { total: 200_000, alreadyDone: 50_000 }, [
    [1000, 1000],
    [10_000, 9000],
  ]);
  expect(output).toBe('30% of 200K examples, 1K/s, 2 min 20 s left\n');
});

test('a terminal is redrawn and left clean, and quick work shows nothing', () => {
  expect(shown(true, {}, [[1000, 50]])).toBe('\r\u001b[K50 examples, 50/s\r\u001b[K');
  expect(shown(true, { total: 50 }, [[100, 50]])).toBe('');
});
