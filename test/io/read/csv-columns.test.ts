import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCaptureFile } from '../../../src/io/open.js';
import { scratchFolder } from '../../run-cli.js';

test.each([
  ['units beside the samples', (time, value) => `${time},${value} mV`, 'column 2 has a unit in each cell'],
  ['units beside the times', (time, value) => `${time} s,${value}`, 'column 1 has a unit in each cell'],
  ['no samples', (time) => `${time},`, 'times but no samples'],
])('with %s, the wrong column is not read as the signal', async (_, rowOf, message) => {
  const path = join(scratchFolder(), 'scope.csv');
  const rows = Array.from({ length: 100 }, (__, index) => rowOf(index / 1e3, Math.cos(index).toFixed(3)));
  writeFileSync(path, ['Time,CH1', ...rows].join('\n'));
  await expect(openCaptureFile(path, { sampleRateHz: 1e3 })).rejects.toThrow(message);
});
