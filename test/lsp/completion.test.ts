import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODULATION_NAMES } from '../../grammar/catalogue.js';
import { isCostas } from '../../grammar/codes.js';
import { errorsOf, SHIPPED } from '../compiler/helpers.js';
import { opened, startSession } from './session.js';

const labelsAt = async (marked) => (await (await opened(marked)).ask('completion')).map(({ label }) => label);

test.each([
  ['FC |', ['Costas', 'Step']],
  ['FC Co|', ['Costas', 'Step']],
  ['FC [Step, |', ['Costas']],
  ['FM-PM |', ['FM']],
  ['FM LFM |', ['cf', 'B', 'sweep']],
  ['FM Sin | B 4 phase 0', ['cf', 'T', 'sweep']],
  ['FM LFM cf |', []],
  ['FM LFM cf 10|', ['Hz', 'kHz', 'MHz', 'GHz']],
  ['FM CW cf 1 pw 10u|', ['s', 'ms', 'us', 'ns']],
  ['FM LFM cf 1 B 2 sweep |', ['up', 'down']],
  ['FM CW cf 1 pri 1ms pulses 1..3 per |', ['example', 'burst']],
  ['PM Barker cf 1 code_length |', ['2', '3', '4', '5', '7', '11', '13']],
  ['PM Binary cf 1 Code |', ['random']],
  ['waveform a { FM CW cf 1 }\ndataset b { class c { use a } }\nwaveform c { use |', ['a']],
  ['scene s { interferer |', ['LTE', 'WLAN', 'tone', 'recording']],
  ['scene s { interferer WLAN B | }', ['20', '40']],
  ['FM CW cf 1 # FM |', []],
])('%j', async (marked, expected) => expect(await labelsAt(marked)).toEqual(expected));

test.each([
  ['|', ['FM', 'FM-PM', 'waveform', 'import', 'fs'], ['pw', 'class', 'LFM', 'cf']],
  ['FM LFM cf 1 B 2 |', ['sweep', 'pw', 'pri', 'PM'], ['B', 'count', 'waveform', 'FM-PM']],
  ['FM-FC FM CW cf 1 |', ['FC'], ['PM', 'FM', 'pw']],
  ['FM CW cf 1 pri 1ms |', ['pulses'], ['pri', 'prf', 'PM']],
  ['dataset d {\n  count 5\n  |\n}', ['class', 'split', 'length', 'snr'], ['count', 'emit', 'FM', 'duration']],
  ['dataset d { class a { | } }', ['FM', 'use', 'noise', 'snr'], ['class', 'fs']],
  ['waveform w { FM CW cf 1 }\nscene s { emit | }', ['w', 'FM'], ['s', 'snr']],
  ['waveform w { FM LFM cf 1 B 2 }\nscene s { emit w | }', ['at', 'B', 'duration', 'emit'], ['FH', 'count']],
  ['scene s { interferer tone | }', ['cf', 'snr'], ['B', 'load']],
  ['FM LMF cf 1,5\nFM LFM cf 1..4 |', ['step', 'log', 'per', 'B'], ['pw']],
  ['import "|"', ['std/fcc'], ['FM']],
])('%j', async (marked, offered, withheld) => {
  const labels = await labelsAt(marked);
  expect(labels).toEqual(expect.arrayContaining(offered));
  expect(labels.filter((label) => withheld.includes(label))).toEqual([]);
});

test('following the offered hops always ends in a Costas code, and a pulse can end only on one', async () => {
  const { open } = await startSession();
  await fc.assert(
    fc.asyncProperty(fc.infiniteStream(fc.nat()), async (picks) => {
      const code = [];
      for (;;) {
        const items = await (await open(`FC Costas cf 1 FH 1 Code ${code.join(' ')} |`)).ask('completion');
        const hops = items.map(({ label }) => Number(label)).filter(Number.isFinite);
        expect(items.some(({ label }) => label === 'pw')).toBe(code.length > 0 && isCostas(code));
        if (hops.length === 0) return isCostas(code);
        code.push(hops[picks.next().value % hops.length]);
      }
    }),
    { numRuns: 5 },
  );
});

test('every snippet is valid as it stands', async () => {
  const { open } = await startSession();
  let count = 0;
  for (const marked of ['|', 'FM |', 'PM |', 'FC |']) {
    const { ask, edited } = await open(marked);
    for (const { label, textEdit } of await ask('completion')) {
      if (![...MODULATION_NAMES, 'waveform', 'dataset', 'scene'].includes(label)) continue;
      expect(errorsOf(edited([textEdit]).replace(/\$\{\d+:(.*?)\}/g, '$1')), label).toEqual([]);
      count++;
    }
  }
  expect(count).toBe(MODULATION_NAMES.length + 3);
});

test('no feature fails on a file that is cut off anywhere', async () => {
  const { open } = await startSession();
  const methods =
    'completion signatureHelp hover definition documentHighlight documentSymbol foldingRange inlayHint codeLens codeAction formatting semanticTokens/full';
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...SHIPPED), fc.nat(), fc.nat(40), async ({ text }, at, cut) => {
      const offset = at % text.length;
      const { ask } = await open(`${text.slice(0, offset)}|${cut > 30 ? '' : text.slice(offset + cut)}`);
      await expect(Promise.all(methods.split(' ').map((method) => ask(method)))).resolves.toBeDefined();
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 1500) / 15 },
  );
});
