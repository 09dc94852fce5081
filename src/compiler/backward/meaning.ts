/**
 * What the catalogue lets a canonical sentence say next. It knows nothing of word order beyond the order of a
 * modulation's parameters: that is the grammar's part.
 */
import {
  FAMILIES,
  type Family,
  HYBRID_TAGS,
  MODULATION_NAMES,
  type ModulationName,
  modulationOf,
} from '../../../grammar/catalogue.js';
import { CostasPrefix } from '../../../grammar/costas.js';
import { PARAMETERS, type ParameterName, type ScalarName } from '../../../grammar/parameters.js';
import { valuesOf } from '../pulse.js';
import { codeBounds, isValidValue } from '../validity.js';
import { type RealName, UNIT_FRAME, valueAtLevel } from './levels.js';
import { END, firstLevel, TIMING_WORDS, type Vocabulary, vocabularySize } from './vocabulary.js';

export type Name = ParameterName | 'sweep' | (typeof TIMING_WORDS)[number];

export interface Meaning {
  /** The families of the parts yet to begin; undefined before the first word. */
  readonly families?: readonly Family[];
  /** The family of the sentence's first part, and that of the part under way. */
  readonly firstFamily?: Family;
  readonly family?: Family;
  readonly type?: ModulationName;
  /** The names yet to be given in this part, and the one that waits for its value. */
  readonly names: readonly Name[];
  readonly name?: Name;
  readonly states?: number;
  readonly codeLength?: number;
  readonly costasHops?: readonly number[];
  readonly ended?: boolean;
}

export const NOTHING_SAID: Meaning = { names: [] };

const isOneOf = <Word extends string>(words: readonly Word[], word: string): word is Word =>
  words.includes(word as Word);

export function isReal(name: Name): name is RealName {
  return name !== 'sweep' && (isOneOf(TIMING_WORDS, name) || !['integer', 'code'].includes(PARAMETERS[name].kind));
}

/** The names that follow a modulation. A product's later part has no carrier of its own. */
export function namesAfter(vocabulary: Vocabulary, type: ModulationName, firstFamily: Family): Name[] {
  const { family, parameters, mirror } = modulationOf(type);
  const names: Name[] = [...(family === firstFamily ? ['cf' as const] : []), ...parameters];
  if (mirror !== 'same') names.push('sweep');
  return names.filter((name) => vocabulary.words.includes(name));
}

export class Semantics {
  private costasStart: CostasPrefix | undefined;

  constructor(private readonly vocabulary: Vocabulary) {}

  /** A short list, in rising order, that holds every token which may come next. Costas prefixes are many, so theirs is exact. */
  candidates({ name, names, type, costasHops = [] }: Meaning): number[] {
    const { words, integers } = this.vocabulary;
    if (name === 'Code' && type && modulationOf(type).code === 'costas') {
      const hops = [...this.costasPrefix(costasHops).next.keys()].map((hop) => words.length + integers.indexOf(hop));
      return [...(names.length > 0 ? [words.indexOf(names[0])] : words.keys()), ...hops];
    }
    return Array.from({ length: name ? vocabularySize(this.vocabulary) : words.length }, (_, token) => token);
  }

  /** The meaning once `token` is said, or undefined if it may not be. */
  after(meaning: Meaning, token: number): Meaning | undefined {
    const { words, integers } = this.vocabulary;
    if (meaning.ended) return undefined;
    if (token < words.length) return this.afterWord(meaning, token);
    const { name, type } = meaning;
    if (!name || !type || name === 'sweep') return undefined;
    const level = token - firstLevel(this.vocabulary);
    if (isReal(name) !== level >= 0) return undefined;
    if (name === 'Code') return this.afterCodeEntry(meaning, type, integers[token - words.length]);
    const value = level >= 0 ? valueAtLevel(this.vocabulary, name, level, UNIT_FRAME) : integers[token - words.length];
    if (!isOneOf(TIMING_WORDS, name) && !this.allowsValue(type, name, value)) return undefined;
    return {
      ...meaning,
      name: undefined,
      states: name === 'phasestate_num' && modulationOf(type).code ? value : undefined,
    };
  }

  private afterWord(meaning: Meaning, token: number): Meaning | undefined {
    const word = this.vocabulary.words[token];
    const { families, firstFamily, family, type, names } = meaning;
    if (meaning.name === 'sweep') return word === 'up' || word === 'down' ? { ...meaning, name: undefined } : undefined;
    if (!this.hasValue(meaning)) return undefined;
    if (names.length > 0) {
      return word === names[0]
        ? { families, firstFamily, type, states: meaning.states, names: names.slice(1), name: names[0] }
        : undefined;
    }
    if (isOneOf(HYBRID_TAGS, word)) return families ? undefined : { families: word.split('-') as Family[], names };
    if (isOneOf(FAMILIES, word)) {
      if (families && families[0] !== word) return undefined;
      return { families: families?.slice(1) ?? [], firstFamily: firstFamily ?? word, family: word, names };
    }
    if (isOneOf(MODULATION_NAMES, word) && firstFamily && modulationOf(word).family === family) {
      const timing = families?.length === 0 ? TIMING_WORDS.filter((name) => this.vocabulary.words.includes(name)) : [];
      return {
        families,
        firstFamily,
        type: word,
        names: [...namesAfter(this.vocabulary, word, firstFamily), ...timing],
      };
    }
    return token === END && families?.length === 0 ? { names, ended: true } : undefined;
  }

  private hasValue({ name, codeLength, costasHops }: Meaning): boolean {
    if (name !== 'Code') return name === undefined;
    return costasHops ? this.costasPrefix(costasHops).complete : codeLength !== undefined;
  }

  private allowsValue(type: ModulationName, name: ScalarName, value: number): boolean {
    const { parameters, slots } = modulationOf(type);
    const least = Object.fromEntries(parameters.map((other) => [other, other === 'Code' ? [1] : 1]));
    const count = slots?.(valuesOf({ type, cf: 0, sweep: 'up', ...least, [name]: value })) ?? 1;
    return isValidValue(type, name, value) && count <= this.vocabulary.maxSlots;
  }

  private afterCodeEntry(meaning: Meaning, type: ModulationName, entry: number): Meaning | undefined {
    const { code = 'steps' } = modulationOf(type);
    if (code === 'costas') {
      const { costasHops = [] } = meaning;
      return this.costasPrefix(costasHops).next.has(entry)
        ? { ...meaning, costasHops: [...costasHops, entry] }
        : undefined;
    }
    const { codeLength = 0, states = 2 } = meaning;
    const [least, most] = codeBounds(code, codeLength, states);
    const fits = codeLength < this.vocabulary.maxCode && entry >= least && entry <= most;
    return fits ? { ...meaning, codeLength: codeLength + 1 } : undefined;
  }

  private costasPrefix(hops: readonly number[]): CostasPrefix {
    this.costasStart ??= CostasPrefix.start(1, this.vocabulary.maxCostas);
    return hops.reduce((prefix, hop) => prefix.next.get(hop) as CostasPrefix, this.costasStart);
  }
}
