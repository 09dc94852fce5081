/** Where the cursor is, in the language's terms. It is read from the tokens, since the item in hand is unfinished. */
import type { TokenType } from 'chevrotain';
import type { ModulationName } from '../grammar/catalogue.js';
import type { Span } from '../grammar/diagnostic.js';
import type { Place } from '../grammar/settings.js';
import type { Item } from '../grammar/syntax.js';
import { endOf, TOKENS as T, type Token, textOf } from '../grammar/tokens.js';
import type { Analysis } from './analysis.js';

export interface Cursor {
  /** The word that is being typed, which a completion replaces. */
  readonly word: Span;
  /** The innermost block or class, or the file. */
  readonly place: Place;
  readonly items: readonly Item[];
  /** The tokens of the item in hand: those before the word, and those after it. */
  readonly before: readonly Token[];
  readonly after: readonly Token[];
  /** The tokens of the part in hand, on both sides. Empty outside a sentence. */
  readonly part: readonly Token[];
  readonly modulations: readonly ModulationName[];
  /** The parameter or setting that was named last, and the tokens since. */
  readonly key?: Token;
  readonly values: readonly Token[];
}

const BOUNDARIES: ReadonlySet<TokenType> = new Set([T.Newline, T.OpenBrace, T.CloseBrace]);
const OPENERS: ReadonlySet<TokenType> = new Set([T.Emit, T.Interferer, T.Use, T.Class, T.Split, T.Import, T.BlockKind]);
const LONGEST_WORD = 100;

export function isKey({ tokenType }: Token): boolean {
  return tokenType === T.Parameter || tokenType === T.Setting;
}

export function textsOf(tokens: readonly Token[], type: TokenType): string[] {
  return tokens.filter(({ tokenType }) => tokenType === type).map(textOf);
}

/** In `10M`, the word is the unit alone. In `Code 2 1`, it is the last number. */
function wordAt({ text, tokens }: Analysis, offset: number): Span {
  const name = tokens.find(
    (token) => token.tokenType === T.Name && token.startOffset < offset && offset <= endOf(token),
  );
  if (name) return { start: name.startOffset, end: endOf(name) };
  const typed = /[\p{L}_][\p{L}\d_-]*$|\d+$/u.exec(text.slice(Math.max(0, offset - LONGEST_WORD), offset))?.[0] ?? '';
  const rest = typed ? (/^[\p{L}\d_]*/u.exec(text.slice(offset, offset + LONGEST_WORD))?.[0] ?? '') : '';
  return { start: offset - typed.length, end: offset + rest.length };
}

/** A body that is not closed holds whatever follows it, up to the next item. */
function placeAt(items: readonly Item[], offset: number, place: Place): Pick<Cursor, 'place' | 'items'> {
  const last = items.findLast(({ start }) => start < offset);
  if (!last || !('body' in last)) return { place, items };
  const { body } = last;
  if (offset <= body.start || (body.isClosed && offset >= body.end)) return { place, items };
  return placeAt(body.items, offset, last.kind === 'class' ? 'class' : last.keyword.text);
}

export function cursorAt(analysis: Analysis, offset: number, word = wordAt(analysis, offset)): Cursor {
  const { tokens } = analysis;
  const count = tokens.findLastIndex(({ startOffset }) => startOffset < word.start) + 1;
  let first = count;
  while (first > 0 && !BOUNDARIES.has(tokens[first - 1].tokenType)) if (OPENERS.has(tokens[--first].tokenType)) break;
  let end = count;
  const goesOn = ({ tokenType }: Token): boolean => !BOUNDARIES.has(tokenType) && !OPENERS.has(tokenType);
  while (end < tokens.length && goesOn(tokens[end])) end++;
  const before = tokens.slice(first, count);
  const after = tokens.slice(count, end).filter(({ startOffset }) => startOffset >= word.end);

  const partStart = before.findLastIndex(({ tokenType }) => tokenType === T.Family);
  const partEnd = after.findIndex(({ tokenType }) => tokenType === T.Family);
  const part = partStart < 0 ? [] : [...before.slice(partStart), ...after.slice(0, partEnd < 0 ? undefined : partEnd)];
  const keyIndex = before.findLastIndex(isKey);
  const hasKey = keyIndex > partStart;
  return {
    word,
    ...placeAt(analysis.items, word.start, 'file'),
    before,
    after,
    part,
    modulations: textsOf(part, T.Modulation).filter((name) => name !== '') as ModulationName[],
    key: hasKey ? before[keyIndex] : undefined,
    values: hasKey ? before.slice(keyIndex + 1) : [],
  };
}
