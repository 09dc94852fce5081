import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Cuttings } from '../../src/analysis/html-report/cuttings.js';
import { sliceIq } from '../../src/dsp/iq.js';
import { resynthesise } from '../../src/plot/views/fit.js';
import { synthesisePulse } from '../../src/synth/pulse.js';
import { scratchFolder, sig2text } from '../run-cli.js';

test('a cutting and its re-synthesis hold the same samples, wherever blocks and the recording end', () => {
  const recording = { sampleRateHz: 1e6, centerHz: 5e6, firstSample: 7000 };
  const pulse = { pw: 200e-6, parts: [{ type: 'LFM', cf: 5.1e6, B: 0.3e6, sweep: 'up' }] };
  fc.assert(
    fc.property(fc.nat(800), fc.integer({ min: 1, max: 1200 }), (first, blockSize) => {
      const samples = new Float32Array(2 * 1000);
      samples.set(synthesisePulse(pulse, recording), 2 * first);
      const found = { ...pulse, start: (7000 + first) / 1e6 };
      const cuttings = new Cuttings(recording, [found]);
      for (let at = 0; at < 1000; at += blockSize) cuttings.push(sliceIq(samples, at, at + blockSize));
      const cutting = cuttings.of(found);
      const clean = resynthesise(cutting, pulse, found.start).samples;
      expect(cutting.samples.length).toBeGreaterThan(2 * 200);
      expect(Math.max(...cutting.samples.map((value, index) => Math.abs(value - clean[index])))).toBeLessThan(1e-5);
    }),
    { numRuns: 30 },
  );
});

test('parse --report writes one page with the emitters that it prints, in which a file name stays text', () => {
  const cwd = scratchFolder();
  const name = '<img src=x>.cf32';
  sig2text(['synth', 'FM LFM cf 3 B 4 pw 30 pri 200 pulses 5 snr 10', '--fs', '20MHz', '-o', name], { cwd });
  const { status, stdout } = sig2text(
    ['parse', name, '--fs', '20MHz', '--model', 'none', '--emitters', '--report', 'r.html'],
    { cwd },
  );
  const page = readFileSync(join(cwd, 'r.html'), 'utf8');
  expect(status).toBe(0);
  expect(page).toContain(/waveform emitter1 \{\n {2}FM LFM[^}]*\}/.exec(stdout)[0]);
  for (const text of ['&lt;img src=x&gt;.cf32', '>Capture<', '>Re-synthesis<', '>5 pulses<'])
    expect(page).toContain(text);
  expect(page).not.toMatch(/<img|<script|(href|src)="(?!data:)/);
});

test('a report of standard input is refused before any work', () => {
  expect(sig2text(['parse', '-', '--report', 'r.html'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--report'),
  });
});
