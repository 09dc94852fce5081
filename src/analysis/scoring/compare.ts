/** How an answer differs from the truth: in type, in anything discrete, and in each value. */
import { FAMILIES, modulationOf } from '../../../grammar/catalogue.js';
import type { ScalarName } from '../../../grammar/parameters.js';
import { layersOf, type Part, type Pulse } from '../../compiler/pulse.js';
import { isWhole, nearTwinOf, restate, scalarNamesOf } from './twins.js';

/** A pulse whose parts may carry a standard deviation for each value. */
export interface Answer extends Pulse {
  readonly parts: readonly (Part & { readonly sigma?: Partial<Record<ScalarName, number>> })[];
}

export interface ValueComparison {
  readonly name: ScalarName;
  /** The index of its part in `Comparison.truth`. */
  readonly part: number;
  readonly truth: number;
  /** Measured less true, in SI units. Undefined if the answer has no such value. */
  readonly error?: number;
  readonly sigma?: number;
}

export interface Comparison {
  /** Every part has the right modulation, or the answer is a twin. */
  readonly typeRight: boolean;
  /** The sweeps, whole numbers and codes are right too, so that only real values differ. */
  readonly exact: boolean;
  /** It is exact, but says so another way. */
  readonly twin: boolean;
  /** Undefined if the truth has none. A wrong type counts as wrong. */
  readonly integersRight?: boolean;
  readonly codeRight?: boolean;
  /** The truth, in the answer's terms if that is a twin. */
  readonly truth: Pulse;
  readonly values: readonly ValueComparison[];
}

type Measured = Answer['parts'][number];

/** A product is the same in any order. This one is by family, with the carrier handed to the layer that comes first. */
function inFamilyOrder(parts: readonly Measured[]): Measured[] {
  const layers: Measured[][] = layersOf(parts);
  const [carrier, ...others] = layers[0] ?? [];
  if (!carrier || others.some(({ cf }) => cf !== carrier.cf)) return layers.flat();
  const rank = ([{ type }]: Part[]): number => FAMILIES.indexOf(modulationOf(type).family);
  const sorted = layers.toSorted((a, b) => rank(a) - rank(b));
  if (sorted[0] === layers[0]) return layers.flat();
  return sorted.flat().map((part) => ({ ...part, cf: carrier.cf, sigma: { ...part.sigma, cf: carrier.sigma?.cf } }));
}

/** Says a part without `sweep` where another value can say the same. */
function withoutMirror<Kind extends Part>(part: Kind): Kind {
  const { mirror, sweep, code } = modulationOf(part.type);
  if (part.sweep === sweep) return part;
  if (mirror === 'same') return { ...part, sweep };
  if (mirror === 'phase') return { ...part, sweep, phase: ((part.phase ?? 0) + 180) % 360 };
  if (code === 'costas') return { ...part, sweep, Code: part.Code?.map((hop, _, all) => all.length + 1 - hop) };
  return part;
}

function plainForm({ parts, pw }: Answer): Answer {
  return { parts: inFamilyOrder(parts).map(withoutMirror), pw };
}

function hasSameIntegers(truth: Part, answer: Part): boolean {
  return scalarNamesOf(truth).every((name) => !isWhole(name) || truth[name] === answer[name]);
}

function hasSameCode(truth: Part, answer: Part): boolean {
  return String(truth.Code) === String(answer.Code) && (!truth.Code || truth.sweep === answer.sweep);
}

function hasSameForm(truth: Part, answer: Part): boolean {
  return (
    truth.type === answer.type &&
    truth.sweep === answer.sweep &&
    hasSameIntegers(truth, answer) &&
    hasSameCode(truth, answer)
  );
}

/** For each true part, the answer's part at the same place in the layer of the same family. */
function counterparts(truth: Pulse, answer: Answer): (Measured | undefined)[] {
  const layers = layersOf(answer.parts);
  return layersOf(truth.parts).flatMap((layer) => {
    const { family } = modulationOf(layer[0].type);
    const same = layers.find(([{ type }]) => modulationOf(type).family === family);
    return layer.map((_, index) => same?.[index]);
  });
}

function compareValues(truth: Pulse, answer: Answer): ValueComparison[] {
  const carriers = layersOf(truth.parts)[0].length;
  const answerCarriers: Measured[] = layersOf(answer.parts)[0] ?? [];
  const partners = counterparts(truth, answer);
  return truth.parts.flatMap((part, index) =>
    scalarNamesOf(part)
      .filter((name) => name !== 'cf' || index < carriers)
      .map((name) => {
        const source = name === 'cf' ? (answerCarriers[index] ?? answerCarriers[0]) : partners[index];
        const value = part[name] as number;
        const difference = source?.[name] === undefined ? undefined : source[name] - value;
        const error = name === 'phase' && difference ? difference - 360 * Math.round(difference / 360) : difference;
        return { name, part: index, truth: value, error, sigma: source?.sigma?.[name] };
      }),
  );
}

/** The truth with each P1 or P2 swapped for its near twin where the answer names that. */
function withNearTwins(truth: Pulse, answer: Answer): Pulse {
  const partners = counterparts(truth, answer);
  const parts = truth.parts.map((part, index) => {
    const [nearTwin, partner] = [nearTwinOf(part), partners[index]];
    return nearTwin && partner && hasSameForm(nearTwin, partner) ? nearTwin : part;
  });
  return { parts, pw: truth.pw };
}

/** An answer with no parts, for a pulse that was missed or not named, is wrong in every way. */
export function comparePulses(stated: Pulse, given: Answer): Comparison {
  const answer = plainForm(given);
  const original = plainForm(stated);
  const near = withNearTwins(original, answer);
  const allParts = (truth: Pulse, test: (part: Part, partner: Part) => boolean): boolean =>
    truth.parts.length === answer.parts.length &&
    counterparts(truth, answer).every((partner, index) => partner && test(truth.parts[index], partner));
  const restated = allParts(near, hasSameForm) ? near : restate(original, answer);
  const exact = restated !== undefined;
  const typeRight = exact || allParts(near, (part, partner) => part.type === partner.type);
  const truth = restated ?? near;
  const hasIntegers = stated.parts.some((part) => scalarNamesOf(part).some(isWhole));
  const hasCode = stated.parts.some(({ Code }) => Code);
  return {
    typeRight,
    exact,
    twin: exact && !allParts(original, hasSameForm),
    integersRight: hasIntegers ? exact || (typeRight && allParts(near, hasSameIntegers)) : undefined,
    codeRight: hasCode ? exact || (typeRight && allParts(near, hasSameCode)) : undefined,
    truth,
    values: compareValues(truth, answer),
  };
}
