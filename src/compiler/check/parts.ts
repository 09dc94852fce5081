/** One part: its modulation, or a choice of them, with the parameters that each takes. */
import { type ModulationName, modulationOf } from '../../../grammar/catalogue.js';
import { insertion, listed, removal, replacement } from '../../../grammar/diagnostic.js';
import { PARAMETERS, type Parameter, type ParameterName, type ScalarName } from '../../../grammar/parameters.js';
import { nearestSpelling } from '../../../grammar/spelling.js';
import type { ParameterNode, PartNode, Word } from '../../../grammar/syntax.js';
import { exampleOf, type PartKey, SWEEPS } from '../../../grammar/words.js';
import { boundsOf, choiceOf, codeLengthsOf, type Draft, slotCountsOf } from '../bounds.js';
import { LIMITS } from '../limits.js';
import { showQuantity } from '../print-number.js';
import type { Choice, Distribution, PartTemplate } from '../program.js';
import { isSigned, largestValue } from '../validity.js';
import { readCode } from './codes.js';
import type { Context, Domain } from './numbers.js';
import { applyRule } from './rules.js';
import { allOf, isFirstMention, readSingle, readWords } from './values.js';

type Stated = Map<PartKey, ParameterNode>;

const SCALAR_NAMES = Object.keys(PARAMETERS).filter((name) => name !== 'Code') as ScalarName[];
export const PARAMETER_DOMAINS = Object.fromEntries(
  SCALAR_NAMES.map((name): [ScalarName, Domain] => {
    const [quantity, max] = [PARAMETERS[name].kind, largestValue(name)];
    return [name, { name, quantity, min: isSigned(name) ? -max : undefined, max, perHop: name === 'FH', per: 'pulse' }];
  }),
) as Record<ScalarName, Domain>;

export function takesParameter({ modulations }: PartNode, name: PartKey): boolean {
  return (
    name === 'cf' || name === 'sweep' || modulations.some(({ text }) => modulationOf(text).parameters.includes(name))
  );
}

/** What the part's modulations take after `cf`, in canonical order. */
function parametersOf({ modulations }: PartNode): readonly ParameterName[] {
  if (modulations.length === 1) return modulationOf(modulations[0].text).parameters;
  return [...new Set(modulations.flatMap(({ text }) => modulationOf(text).parameters))];
}

export function isRequired(name: ParameterName): boolean {
  return (PARAMETERS[name] as Parameter).default === undefined;
}

function hasOneFamily({ family, modulations }: PartNode, { reporter }: Context): boolean {
  const stranger = modulations.find(({ text }) => modulationOf(text).family !== family.text);
  if (!stranger) return true;
  const own = modulationOf(stranger.text).family;
  const advice =
    modulations.length === 1
      ? { fixes: [replacement(family, own)] }
      : { hint: 'To mix families in a class, name a waveform for each and "use [a, b]".' };
  reporter.error(stranger, `${stranger.text} belongs to ${own}, not ${family.text}`, advice);
  return false;
}

/** A parameter that stands where a missing one should, as B does for deltaF, gets one error for both. */
function readStated(node: PartNode, needsCarrier: boolean, context: Context): Stated | undefined {
  const stated: Stated = new Map();
  const strangers: ParameterNode[] = [];
  for (const parameter of node.parameters) {
    const name = parameter.name.text;
    if (!takesParameter(node, name)) strangers.push(parameter);
    else if (isFirstMention(parameter, stated.get(name), context)) stated.set(name, parameter);
  }
  const taken: ParameterName[] = ['cf', ...parametersOf(node)];
  let missing = taken.filter((name) => !stated.has(name) && (name === 'cf' ? needsCarrier : isRequired(name)));
  if (strangers.length === 0 && missing.length === 0) return stated;

  const types = listed(node.modulations.map(({ text }) => text));
  for (const stranger of strangers) {
    const { name } = stranger;
    const kind = PARAMETERS[name.text as ParameterName].kind;
    const meant = nearestSpelling(name.text, missing) ?? missing.find((other) => PARAMETERS[other].kind === kind);
    missing = missing.filter((other) => other !== meant);
    context.reporter.error(name, `${types} has no parameter ${name.text}`, {
      hint: `It takes ${listed(taken, 'and')}.`,
      fixes: [meant ? replacement(name, meant) : removal({ start: stranger.start - 1, end: stranger.end })],
    });
  }
  if (missing.length === 0) return undefined;
  const added = missing.map((name) => ` ${name} ${exampleOf(name, node.modulations[0].text)}`).join('');
  return context.reporter.error(node.modulations[0], `${types} needs ${listed(missing, 'and')}`, {
    hint: missing.map((name) => `${name}: ${PARAMETERS[name].doc}`).join(' '),
    fixes: [insertion(node.end, added)],
  });
}

function hasEmptyRange(value: Distribution, hops: number): boolean {
  if (typeof value === 'number') return false;
  if (value.kind === 'choice') return value.options.some((option) => hasEmptyRange(option, hops));
  const [low, high] = boundsOf(value, hops);
  return low > high;
}

function checkSizes(
  template: PartTemplate,
  type: Word,
  stated: Stated,
  { reporter }: Context,
): PartTemplate | undefined {
  const hops = template.FH && codeLengthsOf(template).find((count) => hasEmptyRange(template.FH ?? 0, count));
  if (hops) return reporter.error(stated.get('FH') ?? type, `with ${hops} hops, this range of FH is empty`);
  const [, slots] = slotCountsOf(template);
  if (slots <= LIMITS.slots) return template;
  return reporter.error(type, `this makes ${showQuantity(slots, 'integer')} chips, and the limit is ${LIMITS.slots}`);
}

function readTemplate(
  type: Word<ModulationName>,
  stated: Stated,
  isShared: boolean,
  context: Context,
): PartTemplate | undefined {
  const modulation = modulationOf(type.text);
  const direction = stated.get('sweep');
  const sweep = direction ? readWords(direction, SWEEPS, context) : choiceOf(modulation.sweep);
  const template: Draft<PartTemplate> = { type: type.text, sweep: sweep ?? choiceOf(modulation.sweep) };
  let isValid = sweep !== undefined;
  for (const name of ['cf', ...modulation.parameters] as const) {
    const node = stated.get(name);
    if (name === 'Code') {
      const [states] = boundsOf(template.phasestate_num ?? LIMITS.slots);
      const rules = { type: type.text, kind: modulation.code ?? 'steps', states, typeSpan: type };
      template.Code = node && readCode(node, rules, context);
    } else if (node) {
      const value = readSingle(node, PARAMETER_DOMAINS[name], context);
      template[name] =
        value === undefined
          ? undefined
          : applyRule(value, node.values[0], { type: type.text, name, isShared }, context);
    } else if (name === 'cf') continue;
    else template[name] = (PARAMETERS[name] as Parameter).default;
    isValid &&= template[name] !== undefined;
  }
  return isValid ? checkSizes(template, type, stated, context) : undefined;
}

export function readPart(node: PartNode, isFirst: boolean, context: Context): Choice<PartTemplate> | undefined {
  const { modulations } = node;
  if (modulations.length === 0) return undefined;
  if (modulations.length > LIMITS.parts) {
    return context.reporter.error(modulations[LIMITS.parts], `a choice holds at most ${LIMITS.parts} modulations`);
  }
  const isConsistent = hasOneFamily(node, context);
  const stated = readStated(node, isFirst, context);
  // The values are read even so, in order that one run reports every error.
  const given = stated ?? new Map(node.parameters.map((parameter) => [parameter.name.text, parameter]));
  const options = allOf(modulations.map((type) => readTemplate(type, given, modulations.length > 1, context)));
  return options && stated && isConsistent ? { kind: 'choice', options } : undefined;
}
