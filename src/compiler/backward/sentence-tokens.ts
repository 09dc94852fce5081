/** A pulse as a model's tokens, and back. A level's token may be fractional. */
import { FAMILIES, type Family, type ModulationName, modulationOf } from '../../../grammar/catalogue.js';
import { PARAMETERS, type Parameter } from '../../../grammar/parameters.js';
import { hybridTagOf, type Part, type Pulse } from '../pulse.js';
import { type Frame, levelOf, valueAtLevel } from './levels.js';
import { isReal, type Name, namesAfter } from './meaning.js';
import { END, firstLevel, TIMING_WORDS, type Vocabulary } from './vocabulary.js';

/** A pulse, and when it starts. */
export interface TimedPulse {
  readonly pulse: Pulse;
  readonly startS: number;
}

export interface Token {
  readonly id: number;
  /** False for a stand-in: the start of a code that is too long to write, which no picture shows either. */
  readonly known: boolean;
}

/** The tokens up to and with `END`, with each number at the nearest that the vocabulary has; undefined if it lacks a word. */
export function tokensOf(vocabulary: Vocabulary, { pulse, startS }: TimedPulse, frame: Frame): Token[] | undefined {
  const { words, integers, levels, maxCode, maxCostas } = vocabulary;
  const tokens: Token[] = [];
  const say = (word: string): number => tokens.push({ id: words.indexOf(word), known: true });
  const sayInteger = (value: number, known = true): void => {
    let nearest = 0;
    while (nearest + 1 < integers.length && integers[nearest + 1] + integers[nearest] <= 2 * value) nearest++;
    tokens.push({ id: words.length + nearest, known });
  };
  const sayValue = (name: Name, value: Part[keyof Part]): void => {
    say(name);
    if (typeof value === 'string') say(value);
    else if (typeof value === 'object')
      for (const entry of value.slice(0, maxCode)) sayInteger(entry, value.length <= maxCode);
    else if (!isReal(name)) sayInteger(Number(value));
    else {
      const level = Math.max(0, Math.min(levels - 1, levelOf(vocabulary, name, Number(value), frame)));
      tokens.push({ id: firstLevel(vocabulary) + level, known: true });
    }
  };

  const tag = hybridTagOf(pulse.parts);
  if (tag) say(tag);
  else if (pulse.parts.length > 1) return undefined;
  for (const part of pulse.parts) {
    const type = part.type === 'Costas' && (part.Code?.length ?? 0) > maxCostas ? 'Step' : part.type;
    say(modulationOf(type).family);
    say(type);
    for (const name of namesAfter(vocabulary, type, modulationOf(pulse.parts[0].type).family))
      sayValue(name, part[name as keyof Part]);
  }
  for (const name of TIMING_WORDS) if (words.includes(name)) sayValue(name, name === 'at' ? startS : pulse.pw);
  tokens.push({ id: END, known: true });
  return tokens.some(({ id }) => id < 0) ? undefined : tokens;
}

function partOf(type: ModulationName, given: Record<string, unknown>, earlier: Part | undefined): Part {
  const { parameters, sweep } = modulationOf(type);
  const values = parameters.map((name) => [name, given[name] ?? (PARAMETERS[name] as Parameter).default]);
  return { type, cf: given.cf ?? earlier?.cf, ...Object.fromEntries(values), sweep: given.sweep ?? sweep };
}

/** The pulse that a sentence of the automaton names. `fallback` is its timing if the vocabulary has none. */
export function pulseOf(
  vocabulary: Vocabulary,
  ids: readonly number[],
  frame: Frame,
  fallback: { readonly at: number; readonly pw: number },
): TimedPulse {
  const { words, integers } = vocabulary;
  const said: { type: ModulationName; given: Record<string, unknown> }[] = [];
  let given: Record<string, unknown> = {};
  let word = '';
  for (const id of ids) {
    const name = word as Name;
    if (id >= firstLevel(vocabulary) && isReal(name))
      given[name] = valueAtLevel(vocabulary, name, id - firstLevel(vocabulary), frame);
    else if (id >= words.length) {
      const integer = integers[id - words.length];
      given[name] = name === 'Code' ? [...((given.Code as number[]) ?? []), integer] : integer;
    } else {
      if (word === 'sweep') given.sweep = words[id];
      if (FAMILIES.includes(word as Family)) {
        given = {};
        said.push({ type: words[id] as ModulationName, given });
      }
      word = words[id];
    }
  }
  const parts: Part[] = [];
  for (const part of said) parts.push(partOf(part.type, part.given, parts.at(-1)));
  return { pulse: { parts, pw: Number(given.pw ?? fallback.pw) }, startS: Number(given.at ?? fallback.at) };
}
