/** The TextMate grammar, from the same words and patterns as the lexer. */
import { PATTERNS } from '../tokens.js';
import { UNIT_NAMES, UNITS } from '../units.js';
import { keywordsOf, spellingsOf, type WordKind } from '../words.js';

const NAME = '[\\w.+-]+';

function anyOf(spellings: readonly string[]): string {
  return `(?i:${spellings.toSorted((a, b) => b.length - a.length).join('|')})`;
}

function wordsOf(...kinds: WordKind[]): string {
  return `(?<![A-Za-z_])${anyOf(keywordsOf(...kinds).flatMap(spellingsOf))}(?![\\w])`;
}

function captures(...scopes: string[]): Record<string, { name: string }> {
  return Object.fromEntries(scopes.map((scope, index) => [index + 1, { name: `${scope}.radar` }]));
}

export function textMateGrammar(): object {
  const units = anyOf(UNIT_NAMES.flatMap((name) => [name, ...(UNITS[name].aliases ?? [])]));
  const sentenceStart = `${wordsOf('Tag', 'Family')}\\s+(?:\\[|${wordsOf('Family', 'Modulation')})`;
  const scoped = (scope: string, match: string) => ({ name: `${scope}.radar`, match });
  return {
    name: 'Radar',
    scopeName: 'source.radar',
    fileTypes: ['radar'],
    patterns: [
      scoped('comment.line.number-sign', PATTERNS.comment),
      scoped('string.quoted', PATTERNS.string),
      {
        match: `(${wordsOf('BlockKind', 'Class', 'Split')})\\s+(${NAME})`,
        captures: captures('storage.type', 'entity.name.function'),
      },
      {
        match: `(${wordsOf('Use', 'Emit')})\\s+(?!${sentenceStart})(${NAME}|\\[[^\\]#]*\\])`,
        captures: captures('keyword.control', 'entity.name.function'),
      },
      {
        match: `(${PATTERNS.number})(?:\\s*(${units})(?!\\w))?(?:\\s*(${PATTERNS.perHop}))?(?:\\s+(${wordsOf('Step')}))?`,
        captures: captures('constant.numeric', 'keyword.other.unit', 'keyword.other.unit', 'keyword.control'),
      },
      scoped('keyword.operator.range', '\\.\\.'),
      scoped('storage.type', wordsOf('BlockKind', 'Class', 'Split')),
      scoped('keyword.control', wordsOf('Import', 'Use', 'Emit', 'Interferer', 'Weight', 'Per', 'Log', 'Random')),
      scoped('storage.modifier.family', wordsOf('Tag', 'Family')),
      scoped('entity.name.type', wordsOf('Modulation', 'InterfererKind', 'Noise')),
      scoped('variable.parameter', wordsOf('Parameter')),
      scoped('variable.other.property', wordsOf('Setting')),
      scoped('constant.language', wordsOf('Option', 'Scope')),
      // An unknown word is taken whole, so that its digits are not coloured as a number.
      { match: '[A-Za-z_]\\w*' },
    ],
  };
}
