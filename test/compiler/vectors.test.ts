import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixedPulseOf } from '../../src/compiler/bounds.js';
import { printPulse } from '../../src/compiler/print-pulse.js';
import { NPY_HEADER_BYTES } from '../../src/io/npy.js';
import { loadSpec } from '../../src/io/spec.js';
import { synthesisePulse } from '../../src/synth/pulse.js';

const { program, text } = loadSpec('test/vectors/sentences.radar');
const lines = text.trim().split('\n').slice(1);
const file = readFileSync('test/vectors/samples.npy');
const reference = new Float32Array(new Uint8Array(file.subarray(NPY_HEADER_BYTES)).buffer);
const rowLength = reference.length / lines.length;

test.each(lines.map((line, row) => [line, row]))('%s', (line, row) => {
  const { signal, receiver } = program.sentences[row];
  const pulse = fixedPulseOf(signal.pulse);
  const samples = synthesisePulse(pulse, receiver);
  expect(samples.length).toBe(rowLength);
  const errors = samples.map((value, index) => Math.abs(value - reference[row * rowLength + index]));
  expect(Math.max(...errors)).toBeLessThan(1e-5);
  expect(printPulse(pulse)).toBe(line);
});
