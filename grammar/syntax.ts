/** The syntax tree. Every node has its span, and a broken text still gives one, without the pieces that are broken. */
import type { Family, ModulationName } from './catalogue.js';
import type { Span } from './diagnostic.js';
import type { InterfererName } from './interferers.js';
import type { SettingName } from './settings.js';
import type { UnitName } from './units.js';
import type { BlockKind, PartKey, Scope } from './words.js';

/** `text` is the canonical spelling. It is empty for a word that has been reported as unknown. */
export interface Word<Text extends string = string> extends Span {
  readonly text: Text;
}

export interface NumberNode extends Span {
  readonly kind: 'number';
  readonly digits: string;
  readonly unit?: Word<UnitName>;
  readonly perHop: boolean;
}

export interface RangeNode extends Span {
  readonly kind: 'range';
  readonly low: NumberNode;
  readonly high: NumberNode;
  readonly step?: NumberNode;
  readonly log: boolean;
}

export interface ChoiceNode extends Span {
  readonly kind: 'choice';
  readonly options: readonly ValueNode[];
  readonly unit?: Word<UnitName>;
}

export interface OptionNode extends Word {
  readonly kind: 'option';
}

export interface RandomNode extends Span {
  readonly kind: 'random';
  readonly length: ValueNode;
}

export type ValueNode = NumberNode | RangeNode | ChoiceNode | OptionNode | RandomNode;

/** A parameter or setting with its values. It has none if they are broken, which has been reported. */
export interface Assignment<Name extends string = string> extends Span {
  readonly name: Word<Name>;
  readonly values: readonly ValueNode[];
  /** Spans `per` and its scope. */
  readonly per?: Word<Scope | ''>;
}

export type ParameterNode = Assignment<PartKey>;

export interface SettingNode extends Assignment<SettingName> {
  readonly kind: 'setting';
}

export interface PartNode extends Span {
  readonly family: Word<Family>;
  /** Empty if the modulation is missing or unknown. */
  readonly modulations: readonly Word<ModulationName>[];
  /** With, in the last part, any that were typed after a setting. */
  readonly parameters: readonly ParameterNode[];
}

export interface SentenceNode extends Span {
  readonly kind: 'sentence';
  readonly tag?: Word;
  readonly parts: readonly PartNode[];
  readonly settings: readonly SettingNode[];
}

/** Named blocks, with what overrides them. */
export interface ReferenceNode extends Span {
  readonly kind: 'use';
  readonly names: readonly Word[];
  readonly parameters: readonly ParameterNode[];
  readonly settings: readonly SettingNode[];
}

export interface EmitNode extends Span {
  readonly kind: 'emit';
  readonly source: SentenceNode | ReferenceNode;
}

export interface InterfererNode extends Span {
  readonly kind: 'interferer';
  readonly type: Word<InterfererName | ''>;
  readonly path?: Word;
  readonly parameters: readonly ParameterNode[];
  readonly settings: readonly SettingNode[];
}

export interface Body extends Span {
  readonly items: readonly Item[];
  /** If not, the body ends where the next block starts, or with the file. */
  readonly isClosed: boolean;
}

export interface ClassNode extends Span {
  readonly kind: 'class';
  readonly name: Word;
  readonly weight?: NumberNode;
  readonly body: Body;
}

export interface SplitNode extends Span {
  readonly kind: 'split';
  readonly name: Word;
  readonly share: NumberNode;
}

export interface NoiseNode extends Span {
  readonly kind: 'noise';
}

export interface BlockNode extends Span {
  readonly kind: 'block';
  readonly keyword: Word<BlockKind>;
  readonly name: Word;
  readonly body: Body;
}

export interface ImportNode extends Span {
  readonly kind: 'import';
  readonly path: Word;
}

export type Item =
  | SentenceNode
  | ReferenceNode
  | SettingNode
  | EmitNode
  | InterfererNode
  | ClassNode
  | SplitNode
  | NoiseNode
  | BlockNode
  | ImportNode;

/** Every item at any depth, in the order of the text, each before those that it holds. */
export function allItems(items: readonly Item[], into: Item[] = []): Item[] {
  for (const item of items) {
    into.push(item);
    if (item.kind === 'emit') into.push(item.source);
    else if ('body' in item) allItems(item.body.items, into);
  }
  return into;
}

/** The parameters and settings that an item states itself, those of a sentence's parts included. */
export function assignmentsOf(item: Item): readonly (ParameterNode | SettingNode)[] {
  if (item.kind === 'setting') return [item];
  if (item.kind === 'sentence') return [...item.parts.flatMap((part) => part.parameters), ...item.settings];
  return item.kind === 'use' || item.kind === 'interferer' ? [...item.parameters, ...item.settings] : [];
}

/** Moves every span in a node, or in a list of them, in place. */
export function moveSpans(node: object, by: number): void {
  if (Array.isArray(node)) {
    for (const child of node) moveSpans(child, by);
    return;
  }
  const fields = node as Record<string, unknown> & { start: number; end: number };
  fields.start += by;
  fields.end += by;
  for (const key in fields) {
    const child = fields[key];
    if (typeof child === 'object') moveSpans(child as object, by);
  }
}
