/** An `interferer` item. */
import type { ExtentHz } from '../../../grammar/catalogue.js';
import { insertion, listed, removal, type Span } from '../../../grammar/diagnostic.js';
import { INTERFERERS, type InterfererName } from '../../../grammar/interferers.js';
import type { InterfererNode, ParameterNode } from '../../../grammar/syntax.js';
import { boundsOf } from '../bounds.js';
import type { Distribution, Interferer } from '../program.js';
import type { Context } from './numbers.js';
import { PARAMETER_DOMAINS } from './parts.js';
import { readSettings } from './settings.js';
import { arrivalOf } from './signals.js';
import { isFirstMention, readSingle } from './values.js';

/** An interferer before the receiver is known, since one without a `cf` sits at its centre. */
export interface PendingInterferer {
  readonly type: InterfererName;
  readonly cf?: Distribution;
  readonly occupiedHz: number;
  readonly rest: object;
  readonly span: Span;
}

export function takesKey(type: InterfererName, key: string): boolean {
  const everyKindTakes = ['cf', 'snr', 'at', 'for', 'chance'];
  return [...everyKindTakes, ...INTERFERERS[type].takes].includes(key);
}

/** Every value of a choice among numbers, and otherwise none. */
function numbersIn(value: Distribution): number[] | undefined {
  if (typeof value === 'number') return [value];
  const lists = value.kind === 'choice' ? value.options.map(numbersIn) : [undefined];
  return lists.includes(undefined) ? undefined : (lists as number[][]).flat();
}

/** A range of widths draws those that exist. */
function readWidth(node: ParameterNode, type: InterfererName, context: Context): Distribution | undefined {
  const value = readSingle(node, { ...PARAMETER_DOMAINS.B, per: undefined }, context);
  if (value === undefined) return undefined;
  const widths = [...(INTERFERERS[type].widths?.keys() ?? [])];
  const [low, high] = boundsOf(value);
  const options = numbersIn(value) ?? widths.filter((width) => width >= low && width <= high);
  if (options.length === 0 || !options.every((width) => widths.includes(width))) {
    return context.reporter.error(node, `${type} is ${listed(widths.map((width) => width / 1e6))} MHz wide`);
  }
  return options.length === 1 ? options[0] : { kind: 'choice', options };
}

function checkShape(node: InterfererNode, type: InterfererName, { reporter }: Context): void {
  for (const stated of [...node.parameters, ...node.settings]) {
    if (takesKey(type, stated.name.text)) continue;
    reporter.error(stated.name, `${type} takes no ${stated.name.text}`, { fixes: [removal(stated)] });
  }
  if (type === 'recording' && !node.path?.text) reporter.error(node.type, 'a recording needs its path, in quotes');
  if (type !== 'recording' && node.path) reporter.error(node.path, 'only a recording takes a path');
  if (node.settings.some(({ name }) => name.text === 'snr')) return;
  const advice = { hint: 'That is its power over the noise.', fixes: [insertion(node.end, ' snr 5dB')] };
  reporter.error(node.type, 'an interferer needs an snr', advice);
}

export function readInterferer(
  node: InterfererNode,
  locate: (path: string) => string,
  context: Context,
): PendingInterferer | undefined {
  const type = node.type.text;
  if (!type) return undefined;
  const errorsBefore = context.reporter.errorCount;
  checkShape(node, type, context);
  const stated = new Map<string, ParameterNode>();
  for (const parameter of node.parameters) {
    const name = parameter.name.text;
    if (takesKey(type, name) && isFirstMention(parameter, stated.get(name), context)) stated.set(name, parameter);
  }
  const { widths, defaults } = INTERFERERS[type];
  const [carrier, width] = [stated.get('cf'), stated.get('B')];
  const cf = carrier && readSingle(carrier, { ...PARAMETER_DOMAINS.cf, per: undefined }, context);
  const B = width ? readWidth(width, type, context) : defaults?.B;
  const settings = readSettings(node.settings, 'interferer', context);
  if (!settings || context.reporter.errorCount > errorsBefore) return undefined;
  const rest = {
    ...arrivalOf(settings),
    ...(defaults && { B, load: settings.load?.values[0] ?? defaults.load }),
    ...(node.path && { path: locate(node.path.text) }),
    ...(settings.rate && { rate: settings.rate.values[0] }),
  };
  return { type, cf, occupiedHz: widths?.get(boundsOf(B ?? 0)[1]) ?? 0, rest, span: node };
}

export function bandOfInterferer({ cf, occupiedHz }: PendingInterferer, centerHz: number): ExtentHz {
  const [low, high] = boundsOf(cf ?? centerHz);
  return [low - occupiedHz / 2, high + occupiedHz / 2];
}

export function settleInterferer({ type, cf, rest }: PendingInterferer, centerHz: number): Interferer {
  return { type, ...(type === 'recording' && cf === undefined ? {} : { cf: cf ?? centerHz }), ...rest } as Interferer;
}
