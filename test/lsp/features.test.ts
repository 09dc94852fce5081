import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LEGEND } from '../../lsp/features/semantic-tokens.js';
import { scratchFolder } from '../run-cli.js';
import { opened, startSession } from './session.js';

const at = (line, character) => ({ line, character });

test('a diagnostic is in the right place after µ, emoji and CRLF, and its fix mends it', async () => {
  const { diagnostics, ask, edited, document } = await opened('# 📡 µ\r\nimport "📡"\r\nFM CW cf 1 pw 5µs PM Barkr');
  expect(diagnostics.find(({ message }) => message.includes('Barkr')).range).toEqual({
    start: at(2, 21),
    end: at(2, 26),
  });
  expect(diagnostics[0].range).toEqual({ start: at(1, 7), end: at(1, 11) });
  const fix = (await ask('codeAction')).find(({ title }) => title.includes('Barker'));
  expect(edited(fix.edit.changes[document.uri])).toMatch(/5µs PM Barker$/);
});

test('diagnostics follow each edit', async () => {
  const { open, nextDiagnostics } = await startSession();
  const { diagnostics, change } = await open('FM LFM cf 1 B 2');
  expect(diagnostics).toEqual([]);
  change({ range: { start: at(0, 14), end: at(0, 14) }, text: '-' });
  expect(await nextDiagnostics('main.radar')).toMatchObject([{ severity: 1, range: { start: at(0, 14) } }]);
});

test.each([
  ['FM L|FM cf 1 B 2', 'θ = πBt(u − 1)'],
  ['FM CW cf 1 p|rf 100', 'A bare number is in Hz'],
  ['FM CW cf 1 pw 1|0', 'The default is 50 µs'],
  ['waveform w { FM LFM cf 1 B 2 }\nuse w|', 'time-bandwidth 100'],
])('hover on %j', async (marked, expected) => {
  expect((await (await opened(marked)).ask('hover')).contents.value).toContain(expected);
});

test.each([
  ['FM Sin |', 'cf ‹MHz›'],
  ['FM Sin cf 1 T |', 'T ‹µs›'],
  ['FM Sin cf 1 T 5 |', 'B ‹MHz›'],
  ['FM CW cf 1 FC Step Code 1 2 |', 'Code ‹integers›'],
])('signature help at %j', async (marked, expected) => {
  const { signatures, activeParameter } = await (await opened(marked)).ask('signatureHelp');
  expect(signatures[0].label.slice(...signatures[0].parameters[activeParameter].label)).toBe(expected);
});

test.each([
  ['FM LFM cf 20 B 5 pw 10 pri 1ms', ['bandwidth 5 MHz · time-bandwidth 50 · resolution 30 m · duty 1%']],
  ['PM Barker cf 1 code_length 13 pw 13', ['bandwidth 1 MHz · time-bandwidth 13 · resolution 150 m · chip 1 µs']],
  [
    'FC Costas cf 100 FH 1 Code 2 4 3 1 pw 4',
    ['bandwidth 4 MHz · time-bandwidth 16 · resolution 37.5 m · hop 1 µs · tuned to 100 MHz at fs 100 MHz'],
  ],
  [
    'dataset d {\ncount 500000 length 12000\nclass a weight 3 { PM P4 cf 1 code_length 5..10 }\nclass b { noise } }',
    ['500,000 examples of 120 µs · 48 GB', '375,000 examples · chip 5 µs to 10 µs', '125,000 examples'],
  ],
])('inlay hints of %j', async (text, expected) => {
  expect((await (await opened(text)).ask('inlayHint')).map(({ label }) => label)).toEqual(expected);
});

describe('the outline of a file', () => {
  const text = '# a\n# b\nwaveform lfm {\n  fm CW cf 1\n}\ndataset d {\n  class a { use lfm }\n}\n';

  test('symbols', async () => {
    const symbols = await (await opened(text)).ask('documentSymbol');
    expect(symbols).toMatchObject([
      { name: 'lfm', children: [] },
      { name: 'd', children: [{ name: 'a' }] },
    ]);
  });

  test('folding', async () => {
    const ranges = await (await opened(text)).ask('foldingRange');
    expect(ranges.map(({ startLine, endLine }) => `${startLine}-${endLine}`).sort()).toEqual(['0-1', '2-3', '5-6']);
  });

  test('lenses', async () => {
    const lenses = await (await opened(text)).ask('codeLens');
    expect(lenses.map(({ command }) => `${command.command} ${command.arguments[1]}`)).toEqual(
      ['preview 2', 'exportIq 2', 'roundtrip 2', 'preview 5', 'buildDataset 5'].map((name) => `sig2text.${name}`),
    );
  });

  test('semantic tokens tell a name from the keyword of the same spelling', async () => {
    const { data } = await (await opened(text)).ask('semanticTokens/full');
    const types = data.filter((_, index) => index % 5 === 3).map((type) => LEGEND.tokenTypes[type]);
    expect(types.slice(0, 8).join(' ')).toBe('comment comment keyword function keyword type parameter number');
  });

  test('formatting keeps comments', async () => {
    const { ask, edited } = await opened(text);
    expect(edited(await ask('formatting'))).toBe(text.replace('fm CW', 'FM CW'));
  });
});

describe('across files', () => {
  async function workspace() {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'lib.radar'), '\nwaveform search { FM CW cf 1 }');
    writeFileSync(join(folder, 'other.radar'), 'import "lib"\nuse search');
    writeFileSync(join(folder, 'unrelated.radar'), 'waveform search { FM CW cf 2 }\nuse search');
    const session = await startSession(folder);
    return { ...session, main: await session.open('import "lib"\nscene s { emit sea|rch emit search }') };
  }
  const placeOf = ({ uri, range }) => `${uri.split('/').at(-1)}:${range.start.line}`;

  test('definition, references and highlights', async () => {
    const { main } = await workspace();
    expect(placeOf(await main.ask('definition'))).toBe('lib.radar:1');
    const references = await main.ask('references', { context: { includeDeclaration: true } });
    expect(references.map(placeOf)).toEqual(['lib.radar:1', 'main.radar:1', 'main.radar:1', 'other.radar:1']);
    expect(await main.ask('documentHighlight')).toHaveLength(2);
  });

  test('rename changes each mention, and refuses a bad or taken name', async () => {
    const { main, uriOf } = await workspace();
    const { changes } = await main.ask('rename', { newName: 'track' });
    expect(Object.keys(changes).sort()).toEqual(['lib.radar', 'main.radar', 'other.radar'].map(uriOf));
    expect(main.edited(changes[uriOf('main.radar')])).toContain('emit track emit track');
    await expect(main.ask('rename', { newName: 'two words' })).rejects.toThrow('letters');
    await expect(main.ask('rename', { newName: 's' })).rejects.toThrow('taken');
  });

  test('the standard library cannot be renamed', async () => {
    await expect((await opened('import "std/fcc"\nuse fc|c1')).ask('prepareRename')).rejects.toThrow(
      'standard library',
    );
  });

  test('workspace symbols', async () => {
    const symbols = await (await workspace()).client.sendRequest('workspace/symbol', { query: 'srch' });
    expect(symbols.map(({ location }) => placeOf(location))).toEqual(['lib.radar:1', 'unrelated.radar:0']);
  });

  test('an unsaved edit to an imported file reaches the file that imports it', async () => {
    const { open, nextDiagnostics } = await workspace();
    const importer = nextDiagnostics('main.radar');
    await open('\nwaveform search { FM LFM cf 1 }', 'lib.radar');
    const [{ message, relatedInformation }] = await importer;
    expect(message).toContain('lib has errors');
    expect(placeOf(relatedInformation[0].location)).toBe('lib.radar:1');
  });
});
