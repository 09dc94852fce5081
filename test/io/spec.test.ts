import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { selectBlocks, selectDataset } from '../../src/compiler/select.js';
import { loadSpec } from '../../src/io/spec.js';
import { drawExample } from '../../src/synth/example.js';
import { Rendering } from '../../src/synth/rendering.js';
import { SHIPPED } from '../compiler/helpers.js';
import { scratchFolder } from '../run-cli.js';

test('imports and recordings are relative to the file that names them', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'lib'));
  writeFileSync(join(folder, 'lib/base.radar'), 'scene base { duration 1ms interferer recording "air.cf32" snr 0 }');
  writeFileSync(join(folder, 'main.radar'), 'import "lib\\base"\nscene mine { use base }');
  const { program, imported } = loadSpec(join(folder, 'main.radar'));
  expect(program.blocks[0].interferers[0].path).toBe(join(folder, 'lib/air.cf32'));
  expect(imported.map(({ path }) => path)).toEqual([join(folder, 'lib/base.radar')]);
});

test('a file that PowerShell saved as UTF-16 reads the same', () => {
  const path = join(scratchFolder(), 'wide.radar');
  writeFileSync(path, '\ufeffFM CW cf 1 pw 3µs\r\n', 'utf16le');
  expect(loadSpec(path).program).toEqual(loadSpec('FM CW cf 1 pw 3').program);
});

test.each([
  ['missing.radar', 'no such file'],
  ['test/vectors', 'a folder'],
  ['test/vectors/samples.npy', 'not radar text'],
  ['std/fc', 'it has std/cbrs'],
])('%s is refused', (spec, cause) => expect(() => loadSpec(spec)).toThrow(cause));

describe('the standard library', () => {
  const trial = (spec, name, seed) => [...new Rendering(selectBlocks(loadSpec(spec).program, name), { seed }).pulses()];
  const seeds = [1, 2, 3, 4, 5, 6, 7, 8];

  test.each(SHIPPED)('$path has no warnings, and each class gives an example', ({ path }) => {
    const { program, warnings } = loadSpec(path);
    expect(warnings).toBe('');
    for (const dataset of program.blocks.filter(({ kind }) => kind === 'dataset')) {
      for (const classIndex of dataset.classes.keys()) {
        expect(drawExample(dataset, 0, { classIndex }).samples.every(Number.isFinite)).toBe(true);
      }
    }
  });

  test('the Sig2text set has 13 classes, and its Costas codes span at most 20 MHz', () => {
    const dataset = selectDataset(loadSpec('std/sig2text').program);
    expect(dataset.classes).toHaveLength(13);
    const spans = Array.from({ length: 60 }, (_, index) => {
      const [{ FH, Code }] = drawExample(dataset, index, { classIndex: 3 }).pulses[0].pulse.parts;
      return FH * Code.length;
    });
    expect(Math.max(...spans)).toSatisfy((span) => span > 18e6 && span <= 20e6);
  });

  test.each(seeds)('FCC type 1 has as many pulses as its formula gives (seed %i)', (seed) => {
    const pulses = trial('std/fcc', 'fcc1', seed);
    expect(pulses.length).toBe(Math.ceil(19 / (360 * (pulses[1].startS - pulses[0].startS))));
  });

  test.each(seeds)('ETSI signal 5 has 10 pulses for each of its rates, 20 to 50 Hz apart (seed %i)', (seed) => {
    const pulses = trial('std/etsi', 'etsi5', seed);
    const rates = pulses.slice(1).map(({ startS }, index) => Math.round(1e3 / (startS - pulses[index].startS)) / 1e3);
    const distinct = [...new Set(rates)].sort();
    expect(pulses.length).toBe(10 * distinct.length);
    for (const [index, rate] of distinct.slice(1).entries()) {
      expect(rate - distinct[index]).toSatisfy((gap) => gap >= 19.99 && gap <= 50.01);
    }
  });

  test("RadChar's polyphase Barker codes have no sidelobe above one chip", () => {
    const [, , { signals }] = selectDataset(loadSpec('std/radchar').program).classes;
    for (const code of signals[0].pulse.parts[0].options[0].Code.options) {
      for (let lag = 1; lag < code.length; lag++) {
        const angles = code.slice(lag).map((state, index) => ((state - code[index]) * Math.PI) / 3);
        const sumOf = (part) => angles.reduce((sum, angle) => sum + part(angle), 0);
        expect(Math.hypot(sumOf(Math.cos), sumOf(Math.sin))).toBeLessThan(1 + 1e-9);
      }
    }
  });
});
