import { expect, test } from 'vitest';
import { format } from '../../src/compiler/format/format.js';
import { parseText } from '../../src/compiler/parse.js';
import { SHIPPED } from './helpers.js';

const formatted = (text) => format(parseText(text));

test.each([
  ['fm  lfm b 5 MHZ, cf \u221220.0', 'FM LFM cf -20.0 B 5MHz'],
  ['FM LFM pw 10 µs sweep DOWN B 5 cf 1 # last', 'FM LFM cf 1 B 5 sweep down pw 10us # last'],
  ['FM CW cf 1 pc t1 phasestate_num 2 segment_num 3', 'FM-PM FM CW cf 1 PM T1 seg_num 3 phasestate_num 2'],
  ['FC Costas Code [2,4,3,1] FH 1 cf 2   # kept', 'FC Costas cf 2 FH 1 Code 2 4 3 1   # kept'],
  ['PM Binary cf 1 Code 0110', 'PM Binary cf 1 Code 0 1 1 0'],
  ['PM [ p1 p2, ] cf 1. .. .5E1 code_length [4 6]', 'PM [P1, P2] cf 1..0.5e1 code_length [4, 6]'],
  ['\n\n# title\n\n\n\nFM CW cf 1\n\n# end\n\n', '# title\n\nFM CW cf 1\n\n# end'],
  [
    "IMPORT 'a'\nWaveform LFM\n{\n\n\t\tuse  A   pw 1\n\n  # why\n}",
    'import "a"\nwaveform LFM {\n  use A  pw 1\n\n  # why\n}',
  ],
  [
    'waveform w { FM LFM\n# wide\nB 5 # MHz\ncf 1 # low\n}',
    'waveform w { FM LFM\n  cf 1 # low\n  # wide\n  B 5 # MHz\n}',
  ],
  ['scene s {\nemit w\nsnr 3\nduration 1ms\n}', 'scene s {\n  emit w\n    snr 3\n  duration 1ms\n}'],
])('%j', (text, expected) => {
  expect(formatted(text)).toBe(`${expected}\n`);
  expect(formatted(`${expected}\n`)).toBe(`${expected}\n`);
});

test('line endings are kept', () => {
  expect(formatted('fm cw cf 1\r\nfm cw cf 2')).toBe('FM CW cf 1\r\nFM CW cf 2\r\n');
});

test('a text with syntax errors is not formatted', () => {
  expect(formatted('FM CW cf 1 zork 4')).toBeUndefined();
});

test.each(SHIPPED)('$path is canonical', ({ text }) => expect(formatted(text)).toBe(text));
