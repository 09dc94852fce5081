import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../../src/dsp/random.js';
import { npyHeader } from '../../../src/io/npy.js';
import { scratchFolder, sig2text } from '../../run-cli.js';

test('short real-valued captures of noise yield no pulse', () => {
  const [rows, length] = [100, 6000];
  const noise = new Float32Array(rows * length);
  new Random(4).addNoise(noise, 1);
  const path = join(scratchFolder(), 'noise.npy');
  writeFileSync(path, Buffer.concat([npyHeader('<f4', [rows, length]), new Uint8Array(noise.buffer)]));
  expect(sig2text(['parse', path, '--fs', '100MHz', '--json'])).toMatchObject({ status: 0, stdout: '' });
});
