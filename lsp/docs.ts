/** What the catalogue and the tables say of each word, as Markdown. */
import type { MarkupContent } from 'vscode-languageserver';
import { type Family, type ModulationName, modulationOf } from '../grammar/catalogue.js';
import { INTERFERERS, type InterfererName } from '../grammar/interferers.js';
import { PARAMETERS, type Parameter, type ParameterName } from '../grammar/parameters.js';
import { SETTINGS, type SettingName } from '../grammar/settings.js';
import { unitsOf } from '../grammar/units.js';
import { FAMILY_DOCS, KEYWORD_DOCS, type Keyword } from '../grammar/words.js';
import { bareUnitOf, type Domain } from '../src/compiler/check/numbers.js';
import { PARAMETER_DOMAINS } from '../src/compiler/check/parts.js';
import { SETTING_DOMAINS } from '../src/compiler/check/settings.js';
import { showQuantity } from '../src/compiler/print-number.js';

const DOMAINS: Readonly<Record<string, Domain | undefined>> = { ...PARAMETER_DOMAINS, ...SETTING_DOMAINS };

/** Undefined for `Code` and `sweep`. */
export function domainOf(key: string): Domain | undefined {
  return DOMAINS[key];
}

export function markdown(value: string): MarkupContent {
  return { kind: 'markdown', value };
}

function valueDoc(name: string, { doc, default: fallback }: Pick<Parameter, 'doc' | 'default'>): string {
  const domain = domainOf(name);
  const units = domain ? unitsOf(domain.quantity) : [];
  const bare = domain && units.length > 0 ? ` A bare number is in ${bareUnitOf(domain)?.replace('us', 'µs')}.` : '';
  const others = units.length > 1 ? ` Units: ${units.join(', ')}.` : '';
  const usual = domain && fallback !== undefined ? ` The default is ${showQuantity(fallback, domain.quantity)}.` : '';
  return doc + bare + others + usual;
}

function modulationDoc(name: ModulationName): string {
  const { summary, formula, parameters } = modulationOf(name);
  const list = (['cf', ...parameters] as const).map((key) => `- \`${key}\`: ${valueDoc(key, PARAMETERS[key])}`);
  return `${summary}\n\n\`${formula}\`${/\bu\b/.test(formula) ? ', where u = t/pw' : ''}\n\n${list.join('\n')}`;
}

function tagDoc(tag: string): string {
  const [first, second] = tag.split('-');
  const how = first === second ? 'follow each other in equal shares of the pulse' : "multiply, on the first part's cf";
  return `A hybrid whose parts ${how}.`;
}

export function docOf({ kind, text }: Keyword): string | undefined {
  if (!text) return undefined;
  if (kind === 'Modulation') return modulationDoc(text as ModulationName);
  if (kind === 'Parameter' && text !== 'sweep') return valueDoc(text, PARAMETERS[text as ParameterName]);
  if (kind === 'Setting') return valueDoc(text, SETTINGS[text as SettingName]);
  if (kind === 'InterfererKind') return INTERFERERS[text as InterfererName].doc;
  if (kind === 'Family') return FAMILY_DOCS[text as Family];
  return kind === 'Tag' ? tagDoc(text) : KEYWORD_DOCS[text];
}
