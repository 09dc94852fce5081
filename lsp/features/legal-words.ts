/** What may come next: the grammar gives the kinds of token, and the tables say which words of each kind fit. */
import { HYBRID_TAGS, MODULATION_NAMES, type ModulationName, modulationOf } from '../../grammar/catalogue.js';
import { CostasPrefix } from '../../grammar/costas.js';
import { INTERFERERS, type InterfererName } from '../../grammar/interferers.js';
import type { ParameterName, ScalarName } from '../../grammar/parameters.js';
import { radarParser } from '../../grammar/parser.js';
import { type Place, placesOf, SETTING_NAMES, SETTINGS, type SettingName } from '../../grammar/settings.js';
import { assignmentsOf } from '../../grammar/syntax.js';
import { TOKENS as T, type Token, textOf } from '../../grammar/tokens.js';
import { unitsOf } from '../../grammar/units.js';
import { ITEM_PLACES, SWEEPS, WORDS } from '../../grammar/words.js';
import { takesKey } from '../../src/compiler/check/interferers.js';
import { isRequired } from '../../src/compiler/check/parts.js';
import { rivalsOf } from '../../src/compiler/check/settings.js';
import { ruleOf } from '../../src/compiler/validity.js';
import type { Analysis } from '../analysis.js';
import { type Cursor, isKey, textsOf } from '../cursor.js';
import { domainOf } from '../docs.js';

export interface Legal {
  /** The name of its token. */
  readonly kind: string;
  readonly text: string;
}

type Words = (cursor: Cursor, analysis: Analysis) => readonly string[];

let costasStart: CostasPrefix | undefined;

const keyOf = ({ key }: Cursor): string => key?.payload ?? '';
const opens = ({ before }: Cursor, type: Token['tokenType']): boolean => before[0]?.tokenType === type;
const interfererOf = ({ before }: Cursor) => textsOf(before, T.InterfererKind)[0] as InterfererName | '' | undefined;

/** Finished parameters and parts do not bear on what comes next, and may hold errors, so the grammar never sees them. */
function essentials({ before, key, values }: Cursor): Token[] {
  const partStart = before.findLastIndex(({ tokenType }) => tokenType === T.Family);
  const head = before.slice(Math.max(0, partStart));
  const firstKey = head.findIndex(isKey);
  return key ? [...head.slice(0, firstKey), key, ...values] : head;
}

export function parametersLeft({ part, modulations, before, after }: Cursor, types = modulations): ParameterName[] {
  const stated = textsOf(part.length > 0 ? part : [...before, ...after], T.Parameter);
  const taken = new Set<ParameterName>(['cf', ...types.flatMap((type) => modulationOf(type).parameters)]);
  return [...taken].filter((name) => !stated.includes(name));
}

/** Whether the part in hand still lacks a parameter that it needs. */
function isPartUnfinished(cursor: Cursor): boolean {
  const isFirst = textsOf(cursor.before, T.Family).length === 1;
  return cursor.part.length > 0 && parametersLeft(cursor).some((name) => (name === 'cf' ? isFirst : isRequired(name)));
}

function referredTypes({ before }: Cursor, { references }: Analysis): ModulationName[] {
  const starts = before.filter(({ tokenType }) => tokenType === T.Name).map(({ startOffset }) => startOffset);
  const items = [...references].flatMap(([name, { node }]) => (starts.includes(name.start) ? node.body.items : []));
  const parts = items.flatMap((item) => (item.kind === 'sentence' ? item.parts : []));
  return parts.flatMap(({ modulations }) => modulations.map(({ text }) => text));
}

const parameters: Words = (cursor, analysis) => {
  const interferer = interfererOf(cursor);
  if (interferer) return parametersLeft(cursor, ['LFM']).filter((name) => takesKey(interferer, name));
  const types = cursor.part.length > 0 ? cursor.modulations : referredTypes(cursor, analysis);
  const stated = textsOf(cursor.part.length > 0 ? cursor.part : cursor.before, T.Parameter);
  const canSweep = !stated.includes('sweep') && types.some((type) => modulationOf(type).mirror !== 'same');
  return types.length === 0 ? [] : [...parametersLeft(cursor, types), ...(canSweep ? ['sweep'] : [])];
};

const lacksPart = ({ before, after }: Cursor): boolean =>
  textsOf(before, T.Tag).length > 0 && textsOf([...before, ...after], T.Family).length < 2;

const settings: Words = (cursor) => {
  if (lacksPart(cursor)) return [];
  const { before, after, items, place, word } = cursor;
  const [interferer, isEmit] = [interfererOf(cursor), opens(cursor, T.Emit)];
  const own = textsOf([...before, ...after], T.Setting);
  const isLine = place === 'file' && (cursor.part.length > 0 || opens(cursor, T.Use));
  const stating = items.filter(({ kind }) => kind === 'setting' || (place !== 'file' && kind !== 'interferer'));
  const around = stating.flatMap(assignmentsOf).flatMap(({ name }) => (name.start === word.start ? [] : name.text));
  const fits = (name: SettingName, where: Place, stated: readonly string[]): boolean =>
    placesOf(name).includes(where) && !rivalsOf(name).some((rival) => stated.includes(rival));
  return SETTING_NAMES.filter((name) => {
    if (isEmit && fits(name, 'emit', own)) return true;
    if (interferer && fits(name, 'interferer', own)) return takesKey(interferer, name);
    return isLine ? fits(name, 'waveform', own) : fits(name, place, [...around, ...own]);
  });
};

function mayStart(kind: keyof typeof ITEM_PLACES, { place, items, before, word }: Cursor): boolean {
  if (!(ITEM_PLACES[kind] as readonly Place[]).includes(place)) return false;
  if (place === 'file') return before.length === 0;
  const isSource = (other: string): boolean => ['sentence', 'use', 'noise'].includes(other);
  return !isSource(kind) || !items.some((item) => isSource(item.kind) && item.start !== word.start);
}

const startsSentence = (cursor: Cursor): boolean =>
  mayStart('sentence', cursor) || cursor.before.at(-1)?.tokenType === T.Emit;

const families: Words = (cursor) => {
  const { before, part } = cursor;
  const [tag] = textsOf(before, T.Tag);
  if (textsOf(part.length > 0 ? before.slice(before.indexOf(part[0])) : [], T.Setting).length > 0) return [];
  const count = textsOf(before, T.Family).length;
  if (tag) return tag.split('-').slice(count, count + 1);
  return part.length > 0 || startsSentence(cursor) ? WORDS.Family : [];
};

/** The hops that can still finish a Costas code, or undefined where no code is being written. */
function costasPrefixAt(cursor: Cursor): CostasPrefix | undefined {
  if (keyOf(cursor) !== 'Code' || !cursor.modulations.includes('Costas')) return undefined;
  if (cursor.values.some(({ tokenType }) => tokenType === T.Random)) return undefined;
  costasStart ??= CostasPrefix.start();
  const hops = textsOf(cursor.values, T.Number).map(Number);
  return hops.reduce<CostasPrefix | undefined>((prefix, hop) => prefix?.next.get(hop), costasStart);
}

const numbers: Words = (cursor) => {
  const [key, interferer] = [keyOf(cursor), interfererOf(cursor)];
  if (key === 'Code') return [...(costasPrefixAt(cursor)?.next.keys() ?? [])].map(String);
  if (cursor.values.length > 0) return [];
  if (interferer && key === 'B')
    return [...(INTERFERERS[interferer].widths?.keys() ?? [])].map((width) => `${width / 1e6}`);
  return cursor.modulations.flatMap((type) => ruleOf(type, key as ScalarName).oneOf ?? []).map(String);
};

const names: Words = ({ before, place, items }, { exports, imports }) => {
  if (before[0]?.tokenType !== T.Use && before[0]?.tokenType !== T.Emit) return [];
  const kind = before[0].tokenType === T.Use && (place === 'dataset' || place === 'scene') ? place : 'waveform';
  const own = exports.filter(({ node }) => node.body.items !== items);
  const blocks = [...own, ...[...imports.values()].flatMap((other) => other.exports)].map(({ node }) => node);
  return [...new Set(blocks.filter(({ keyword }) => keyword.text === kind).map(({ name }) => name.text))];
};

const finestPer = (cursor: Cursor) => (cursor.key && !domainOf(keyOf(cursor)) ? 'pulse' : domainOf(keyOf(cursor))?.per);
const isDrawn = ({ values }: Cursor): boolean =>
  values.some(({ tokenType }) => tokenType === T.Dots || tokenType === T.OpenBracket || tokenType === T.Random);

function item(kind: keyof typeof ITEM_PLACES, words: readonly string[] = [kind]): Words {
  return (cursor) => (mayStart(kind, cursor) ? words : []);
}

/** Those that go on with the value in hand, or with the head of the item. */
const CONTINUING: Readonly<Record<string, Words>> = {
  Modulation: ({ part, modulations }) =>
    MODULATION_NAMES.filter((name) => modulationOf(name).family === textOf(part[0]) && !modulations.includes(name)),
  Number: numbers,
  Name: names,
  Unit: (cursor) =>
    unitsOf(cursor.key ? (domainOf(keyOf(cursor))?.quantity ?? 'number') : opens(cursor, T.Split) ? 'share' : 'number'),
  Option: (cursor) => {
    if (cursor.values.length > 0 && !isDrawn(cursor)) return [];
    return keyOf(cursor) === 'sweep' ? SWEEPS : (SETTINGS[keyOf(cursor) as SettingName]?.words ?? []);
  },
  Random: (cursor) => (keyOf(cursor) === 'Code' && cursor.values.length === 0 ? WORDS.Random : []),
  Per: (cursor) => (finestPer(cursor) && isDrawn(cursor) ? WORDS.Per : []),
  Scope: (cursor) => WORDS.Scope.filter((scope) => scope !== 'pulse' || finestPer(cursor) === 'pulse'),
  Step: () => WORDS.Step,
  Log: () => WORDS.Log,
  Weight: () => WORDS.Weight,
  InterfererKind: () => WORDS.InterfererKind,
};

/** Those that can come only once the part in hand is whole. */
const MOVING_ON: Readonly<Record<string, Words>> = {
  Setting: settings,
  Family: families,
  Tag: (cursor) => (startsSentence(cursor) ? HYBRID_TAGS : []),
  BlockKind: item('block', WORDS.BlockKind),
  Import: item('import'),
  Class: item('class'),
  Split: item('split'),
  Use: item('use'),
  Emit: item('emit'),
  Interferer: item('interferer'),
  Noise: item('noise'),
};

export function legalWords(cursor: Cursor, analysis: Analysis): Legal[] {
  const paths = radarParser().computeContentAssist('file', essentials(cursor));
  const kinds = new Set(paths.map(({ nextTokenType }) => nextTokenType.name));
  const isInCode = cursor.values.length > 0 && costasPrefixAt(cursor)?.complete === false;
  const sources = {
    ...CONTINUING,
    ...(!isInCode && { Parameter: parameters }),
    ...(!isInCode && !isPartUnfinished(cursor) && MOVING_ON),
  };
  return Object.entries(sources).flatMap(([kind, words]) =>
    kinds.has(kind) ? words(cursor, analysis).map((text) => ({ kind, text })) : [],
  );
}
