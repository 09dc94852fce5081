import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compileOrThrow } from '../../src/compiler/compile.js';
import { previewAt, targetAt } from '../../src/io/preview.js';
import { glanceAtRendering } from '../../src/plot/glance.js';
import { Rendering } from '../../src/synth/rendering.js';

/** `|` marks the cursor. */
const cursor = (marked) => ({ text: marked.replace('|', ''), offset: marked.indexOf('|') });
const preview = (marked, more = {}) => previewAt({ ...cursor(marked), width: 700, ...more });
const EXAMPLES = readFileSync('extension/walkthrough/examples.radar', 'utf8');
const inExamples = (before) => preview(EXAMPLES.replace(before, `${before}|`));

describe('the preview', () => {
  test.each([
    ['PM Barker', 'PM Barker cf 20 code_length 13 pw 13'],
    ['waveform search', 'As received'],
    ['scene harbour', 'scene harbour'],
    ['dataset small', '3 classes'],
    ['class poly', 'class poly'],
  ])('follows the cursor to %s', async (before, text) => {
    expect((await inExamples(before)).markup).toContain(text);
  });

  test('shows a sound sentence in a broken file, and says what is wrong with a broken one', async () => {
    expect((await preview('FM LFM cf 5\nFM CW| cf 7')).markup).toContain('FM CW cf 7');
    await expect(preview('FM CW cf 7\nFM LFM| cf 5')).rejects.toThrow(/\bB\b/);
    await expect(preview('|')).rejects.toThrow('Write a sentence');
  });

  test('is drawn again only when its meaning changes', async () => {
    const { key: shownKey } = await preview('FM CW cf 7|');
    expect((await preview('|fm cw cf 7MHz # the same', { shownKey })).markup).toBeUndefined();
    expect((await preview('FM CW cf 8|', { shownKey })).markup).toContain('cf 8');
  });

  test.each([
    'FM LFM cf 0 B 50 pw 10s|',
    'FM CW cf 10 pw 1 pri 10 pulses 1e9|',
    'scene s { duration 1000s bits 8 emit FM LFM cf 10 B 5 pri 1s snr 0 }|',
    'dataset d { count 1e9 length 6e7 class a { FM CW cf 1..9 } }|',
  ])('of billions of samples is a picture of the usual size: %s', async (marked) => {
    expect((await preview(marked)).markup.length).toBeLessThan(1e6);
  });
});

test('a glance at a billion samples finds each pulse of a train with a duty cycle of 0.0005%', () => {
  const rendering = new Rendering(compileOrThrow('FM CW cf 25 pw 5 pri 1s pulses 10 at 123ms snr 10').sentences);
  const { grid } = glanceAtRendering(rendering, [0, 10], 100);
  const carrierRow = (grid.rows * 3) / 4;
  const lit = Array.from({ length: 100 }, (_, column) => column).filter(
    (at) => grid.values[at * grid.rows + carrierRow] > 50,
  );
  expect(lit).toEqual([1, 11, 21, 31, 41, 51, 61, 71, 81, 91]);
});

test("a command on one sentence keeps the file's receiver and leaves out the other sentences", () => {
  const { text, name } = targetAt(cursor('fs 20MHz\nFM CW cf 1\nFM CW| cf 2\nFM CW cf 3\nwaveform w { FM CW cf 4 }'));
  const { sentences } = compileOrThrow(text);
  expect(name).toBeUndefined();
  expect(sentences).toMatchObject([
    { receiver: { sampleRateHz: 20e6 }, signal: { pulse: { parts: [{ options: [{ cf: 2e6 }] }] } } },
  ]);
  expect(targetAt(cursor('FM CW cf 1\nwaveform w { FM| CW cf 4 }')).name).toBe('w');
});
