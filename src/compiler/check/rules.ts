/** Holds a parameter's values to the rule that the catalogue gives its modulation. */
import type { ModulationName, ValueRule } from '../../../grammar/catalogue.js';
import { listed, replacement } from '../../../grammar/diagnostic.js';
import type { ScalarName } from '../../../grammar/parameters.js';
import type { ValueNode } from '../../../grammar/syntax.js';
import { boundsOf } from '../bounds.js';
import type { Distribution, Range } from '../program.js';
import { isValidValue, ruleOf } from '../validity.js';
import type { Context } from './numbers.js';
import { steppedRange, withPer } from './values.js';

function choiceAmong(options: readonly Distribution[]): Distribution | undefined {
  return options.length > 1 ? { kind: 'choice', options } : options[0];
}

function validIntegers(range: Range, { min = 1, even, oneOf }: ValueRule): Distribution | undefined {
  const { low, high, step = 1 } = range;
  if (oneOf) return choiceAmong(oneOf.filter((value) => value >= low && value <= high && (value - low) % step === 0));
  let first = low + Math.max(0, Math.ceil((min - low) / step)) * step;
  if (even && first % 2 !== 0) first += step;
  if (first > high || (even && first % 2 !== 0)) return undefined;
  return steppedRange({ ...range, low: first }, even && step % 2 !== 0 ? 2 * step : step);
}

/** The same draws without the whole numbers that the modulation lacks, or undefined if that leaves none. */
function validPart(value: Distribution, type: ModulationName, name: ScalarName): Distribution | undefined {
  if (typeof value === 'number') return isValidValue(type, name, value) ? value : undefined;
  const valid =
    value.kind === 'range'
      ? validIntegers(value, ruleOf(type, name))
      : choiceAmong(value.options.flatMap((option) => validPart(option, type, name) ?? []));
  return valid === undefined ? undefined : withPer(valid, value.per);
}

function nearestValid(value: number, { min = 1, oneOf }: ValueRule): number[] {
  if (oneOf) return oneOf.toSorted((a, b) => Math.abs(a - value) - Math.abs(b - value) || b - a).slice(0, 2);
  return value < min ? [min] : [value + 1, value - 1].filter((near) => near >= min);
}

function describeBreach(type: ModulationName, name: ScalarName, rule: ValueRule, written: string): [string, string?] {
  if (rule.oneOf)
    return [`there is no ${type} code of length ${written}`, `${type} codes have ${listed(rule.oneOf)} chips.`];
  if (rule.even) return [`${type} needs an even ${name}, not ${written}`, 'P1 and Frank have odd orders too.'];
  return [`${name} must be at least ${rule.min}`];
}

/** `isShared` if other modulations of a choice take the same values, and so may have a use for those left out. */
export function applyRule(
  value: Distribution,
  node: ValueNode,
  { type, name, isShared }: { type: ModulationName; name: ScalarName; isShared: boolean },
  { text, reporter }: Context,
): Distribution | undefined {
  const rule = ruleOf(type, name);
  if (rule.below !== undefined && boundsOf(value)[1] >= rule.below) {
    const limit = rule.below === Math.PI / 2 ? 'π/2, about 1.5708' : rule.below;
    return reporter.error(node, `${name} must be below ${limit}`);
  }
  if (!rule.oneOf && !rule.even && rule.min === undefined) return value;
  const breach = ({ start, end }: ValueNode) => describeBreach(type, name, rule, text.slice(start, end));
  const valid = validPart(value, type, name);
  if (valid === undefined) {
    const [message, hint] = breach(node);
    const fixes = nearestValid(boundsOf(value)[1], rule).map((near) => replacement(node, String(near)));
    return reporter.error(node, message, { hint, fixes });
  }
  for (const option of node.kind === 'choice' && !isShared ? node.options : []) {
    if (option.kind !== 'number' || isValidValue(type, name, Number(option.digits))) continue;
    reporter.warning(option, breach(option)[0], { hint: 'It is never drawn.' });
  }
  return valid;
}
