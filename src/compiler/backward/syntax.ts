/** The word order of a sentence, read off the parser's own `sentence` rule as a deterministic machine. */
import {
  Alternation,
  Alternative,
  type IProduction,
  NonTerminal,
  Option,
  Repetition,
  RepetitionMandatory,
  Terminal,
} from 'chevrotain';
import { grammarRules } from '../../../grammar/parser.js';
import { TOKENS } from '../../../grammar/tokens.js';
import { WORDS, type WordKind } from '../../../grammar/words.js';

export interface SyntaxState {
  readonly key: string;
  readonly accepting: boolean;
  /** The state after a terminal, or undefined if it cannot come next. */
  after(terminal: number | undefined): SyntaxState | undefined;
}

/** What is left to match, first things first. */
type Rest = readonly IProduction[];

export const NUMBER_TERMINAL = TOKENS.Number.tokenTypeIdx;

/** The terminal that a keyword, in its canonical spelling, is. */
export function terminalOf(word: string): number | undefined {
  const kind = (Object.keys(WORDS) as WordKind[]).find((candidate) =>
    (WORDS[candidate] as readonly string[]).includes(word),
  );
  return kind && TOKENS[kind].tokenTypeIdx;
}

const loops = new Map<IProduction, Repetition>();
const ids = new Map<IProduction, number>();
const states = new Map<string, SyntaxState>();

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** Every way to go on in which the next thing is a terminal, or nothing. */
function expand(rest: Rest): Rest[] {
  const [first, ...later] = rest;
  if (first === undefined || first instanceof Terminal) return [rest];
  const { definition } = first as Option;
  if (first instanceof Alternation) return definition.flatMap((branch) => expand([branch, ...later]));
  if (first instanceof Option) return [...expand([...definition, ...later]), ...expand(later)];
  if (first instanceof Repetition) return [...expand([...definition, first, ...later]), ...expand(later)];
  if (first instanceof RepetitionMandatory) {
    return expand([...definition, cached(loops, first, () => new Repetition({ definition })), ...later]);
  }
  if (first instanceof NonTerminal || first instanceof Alternative) return expand([...definition, ...later]);
  throw new Error(`the automaton cannot follow a ${first.constructor.name}`);
}

function stateOf(starts: readonly Rest[]): SyntaxState {
  const keyOf = (rest: Rest): string => rest.map((production) => cached(ids, production, () => ids.size)).join('.');
  const ways = new Map(starts.flatMap(expand).map((rest) => [keyOf(rest), rest]));
  return cached(states, [...ways.keys()].sort().join(), () => {
    const successors = new Map<number | undefined, SyntaxState | undefined>();
    const follow = (terminal: number | undefined): SyntaxState | undefined => {
      const matching = [...ways.values()].filter(
        ([next]) => next instanceof Terminal && next.terminalType.tokenTypeIdx === terminal,
      );
      return matching.length > 0 ? stateOf(matching.map((rest) => rest.slice(1))) : undefined;
    };
    return {
      key: String(states.size),
      accepting: ways.has(''),
      after: (terminal) => cached(successors, terminal, () => follow(terminal)),
    };
  });
}

export function sentenceSyntax(): SyntaxState {
  return stateOf([grammarRules().sentence.definition]);
}
