/** A sentence, or a reference to named waveforms with what overrides them. */
import { Reporter, removal } from '../../../grammar/diagnostic.js';
import {
  moveSpans,
  type ParameterNode,
  type PartNode,
  type ReferenceNode,
  type SentenceNode,
  type Word,
} from '../../../grammar/syntax.js';
import type { Names } from './definitions.js';
import type { Context } from './numbers.js';
import { takesParameter } from './parts.js';
import { checkTag, readParts } from './sentences.js';
import { inherited } from './settings.js';
import type { Emission } from './signals.js';
import { allOf } from './values.js';

/** A copy of the node, with every offset in it moved on. */
function shifted<Node extends object>(node: Node, by: number): Node {
  const copy = structuredClone(node);
  moveSpans(copy, by);
  return copy;
}

function canOverride(
  { name, ...span }: ParameterNode,
  target: Word,
  parts: readonly PartNode[],
  { reporter }: Context,
): boolean {
  if (!parts.some((part) => takesParameter(part, name.text))) {
    reporter.error(name, `${target.text} has no parameter ${name.text}`, { fixes: [removal(span)] });
    return false;
  }
  const states = (part: PartNode): boolean => part.parameters.some((parameter) => parameter.name.text === 'cf');
  const carriers = parts.filter((part) => part.family.text === parts[0].family.text && states(part));
  if (name.text !== 'cf' || carriers.length === 1) return true;
  reporter.error(name, `${target.text} has ${carriers.length} carriers, so one cf cannot stand for them`, {
    hint: 'To move them all, give it an agility of one value.',
  });
  return false;
}

/**
 * Reads the parts again with the new parameters in place of the old, so that every rule still holds. The two may be in
 * different files, so they are read from one text that is the waveform's sentence followed by the reference.
 */
function overridden(base: Emission, target: Word, reference: ReferenceNode, context: Context): Emission | undefined {
  const { text } = base.written;
  const nodes = shifted(base.written.parts, -base.written.span.start);
  if (!reference.parameters.every((parameter) => canOverride(parameter, target, nodes, context))) return undefined;
  const shift = text.length - reference.start;
  const overrides = shifted(reference.parameters, shift);
  const isReplaced = ({ name }: ParameterNode): boolean => overrides.some((other) => other.name.text === name.text);
  const merged = nodes.map((part, index) => {
    const taken = overrides.filter(({ name }) => (name.text === 'cf' ? index === 0 : takesParameter(part, name.text)));
    return { ...part, parameters: [...part.parameters.filter((parameter) => !isReplaced(parameter)), ...taken] };
  });
  const joined = text + context.text.slice(reference.start, reference.end);
  const written = { text: joined, span: { start: 0, end: joined.length }, parts: merged };
  const reporter = new Reporter(nodes.length + overrides.length);
  const parts = readParts(merged, { text: written.text, reporter });
  for (const { severity, start, end, message, hint } of reporter.diagnostics) {
    const span = start < text.length ? target : { start: start - shift, end: end - shift };
    if (severity === 'error') context.reporter.error(span, message, { hint });
  }
  return parts && { ...base, parts, written };
}

/** They come without the settings that follow the sentence or reference, which belong to the place that it is in. */
export function readEmissions(
  node: SentenceNode | ReferenceNode,
  keepsReceiver: boolean,
  names: Names,
  context: Context,
): Emission[] | undefined {
  if (node.kind === 'sentence') {
    checkTag(node, context);
    const parts = readParts(node.parts, context);
    return (
      parts && [
        {
          name: undefined,
          parts,
          written: { text: context.text.slice(node.start, node.end), span: node, parts: node.parts },
          settings: {},
          span: node,
        },
      ]
    );
  }
  const read = (name: Word): Emission | undefined => {
    const definition = names.lookUp(name, 'waveform');
    if (!definition) return undefined;
    const span = node.names.length === 1 ? node : name;
    const settings = inherited(definition.emissions[0].settings, span, keepsReceiver ? undefined : 'emit');
    const [{ parts, written }] = definition.emissions;
    const emission = { name: name.text, parts, written, settings, span };
    return node.parameters.length === 0 ? emission : overridden(emission, name, node, context);
  };
  return allOf(node.names.map(read));
}
