import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import oniguruma from 'vscode-oniguruma';
import textMate from 'vscode-textmate';
import { textMateGrammar } from '../../grammar/generate/textmate.js';

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
const registry = new textMate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textMateGrammar(),
});
const grammar = await registry.loadGrammar('source.radar');

/** Each word as VS Code's own engine scopes it. */
function scoped(line: string) {
  return grammar
    .tokenizeLine(line, textMate.INITIAL)
    .tokens.filter(({ scopes }) => scopes.length > 1)
    .map(
      ({ startIndex, endIndex, scopes }) => `${line.slice(startIndex, endIndex)} ${scopes[1].replace('.radar', '')}`,
    );
}

test('a sentence is coloured in any letter case', () => {
  expect(scoped('fm-pm FM lfm CF -1.5e3kHz sweep down pw 10 µs # B 5')).toEqual([
    'fm-pm storage.modifier.family',
    'FM storage.modifier.family',
    'lfm entity.name.type',
    'CF variable.parameter',
    '-1.5e3 constant.numeric',
    'kHz keyword.other.unit',
    'sweep variable.parameter',
    'down constant.language',
    'pw variable.other.property',
    '10 constant.numeric',
    'µs keyword.other.unit',
    '# B 5 comment.line.number-sign',
  ]);
});

test('a word is told by its place', () => {
  expect(scoped('class lfm {')).toContain('lfm entity.name.function');
  expect(scoped('emit fm at 1')).toContain('fm entity.name.function');
  expect(scoped('emit FM CW')).toContain('FM storage.modifier.family');
  expect(scoped('FC Step FH 1..5 step 2')).toEqual(
    expect.arrayContaining(['Step entity.name.type', 'step keyword.control']),
  );
  expect(scoped('PM P12')).toEqual(['PM storage.modifier.family']);
});
