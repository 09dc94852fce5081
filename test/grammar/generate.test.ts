import { expect, test } from 'vitest';
import { CATALOGUE } from '../../grammar/catalogue.js';
import { ebnf } from '../../grammar/generate/ebnf.js';
import { railroadDiagrams } from '../../grammar/generate/railroad.js';
import { settingsPage } from '../../grammar/generate/settings-page.js';
import { PARAMETERS } from '../../grammar/parameters.js';
import { RadarParser } from '../../grammar/parser.js';
import { SETTINGS } from '../../grammar/settings.js';
import { findKeyword, keywordsOf, WORDS } from '../../grammar/words.js';
import { showQuantity } from '../../src/compiler/print-number.js';

test("the grammar passes Chevrotain's validation", () => {
  expect(() => new RadarParser(true)).not.toThrow();
});

test('no two words have one spelling, unless their place tells them apart', () => {
  const kinds = Object.keys(WORDS).filter((kind) => !['Step', 'Random', 'Unit'].includes(kind));
  for (const keyword of keywordsOf(...kinds)) expect(findKeyword(keyword.text.toUpperCase())).toEqual(keyword);
});

test("every modulation lists its parameters in the table's order, which the formatter sorts by", () => {
  for (const { parameters } of Object.values(CATALOGUE)) {
    expect(parameters).toEqual(Object.keys(PARAMETERS).filter((name) => parameters.includes(name)));
  }
});

test('the generated pages of the manual are up to date', async () => {
  await expect(ebnf()).toMatchFileSnapshot('../../docs/grammar.ebnf');
  await expect(railroadDiagrams()).toMatchFileSnapshot('../../docs/images/railroad.svg');
  const page = settingsPage((value, name) => showQuantity(value, SETTINGS[name].kind));
  await expect(page).toMatchFileSnapshot('../../docs/settings.md');
});
