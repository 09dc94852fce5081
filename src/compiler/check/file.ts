/** Checks the items of one file, given what it imports. */
import type { BlockNode, Item, ReferenceNode, SentenceNode, SettingNode } from '../../../grammar/syntax.js';
import type { Block } from '../program.js';
import { defaultKind } from '../select.js';
import { settleDataset, settleScene, settleWaveform } from './blocks.js';
import { defineBlock, defineWaveform, itemsInPlace, itemsOf, reportSecondSource, type Scope } from './bodies.js';
import { type Definition, type Named, Names } from './definitions.js';
import type { Context } from './numbers.js';
import type { Heading, Retuning } from './receiver.js';
import { readSettings } from './settings.js';

/** A block or a sentence outside one, with its meaning unless it has errors. */
export interface Statement {
  readonly node: BlockNode | SentenceNode | ReferenceNode;
  readonly block?: Block;
  /** Present if it has no diagnostics and names no other block, so that an edit elsewhere need not check it again. */
  readonly reusable?: { readonly definition: Definition; readonly isUsed: boolean };
}

export interface Surroundings {
  readonly path?: string;
  readonly imported: ReadonlyMap<string, readonly Named[]>;
  readonly hasAllImports: boolean;
  readonly locate: (path: string) => string;
  /** Applies to the block of that name, or else to whatever `selectBlocks` would pick. */
  readonly retuning: Retuning & { readonly name?: string };
  readonly previous?: CheckedFile;
}

export interface CheckedFile {
  readonly statements: readonly Statement[];
  readonly settingNodes: readonly SettingNode[];
  readonly exports: readonly Named[];
  readonly references: Names['references'];
}

const SETTLE = { waveform: settleWaveform, dataset: settleDataset, scene: settleScene };

function reportCrowdedLines(sentences: readonly Item[], context: Context): void {
  for (let index = 1; index < sentences.length; index++) {
    const between = context.text.slice(sentences[index - 1].end, sentences[index].start);
    if (!/[\r\n\u2028\u2029}]/.test(between)) reportSecondSource(sentences[index], context);
  }
}

/** The statements that an edit has left as they were, unless it touched the settings that they all depend on. */
function unchanged(previous: CheckedFile | undefined, settingNodes: readonly SettingNode[]): Map<Item, Statement> {
  const statements = new Map<Item, Statement>();
  if (previous?.settingNodes.length !== settingNodes.length) return statements;
  if (previous.settingNodes.some((node, index) => node !== settingNodes[index])) return statements;
  for (const statement of previous.statements) if (statement.reusable) statements.set(statement.node, statement);
  return statements;
}

function headingOf(
  node: Statement['node'],
  isPicked: boolean,
  isUsed: boolean,
  { retuning: stated }: Surroundings,
): Heading {
  const retuning = isPicked ? stated : {};
  if (node.kind !== 'block') return { span: node, insertAt: node.end, retuning };
  return { name: node.name.text, span: node.name, insertAt: node.body.start + 1, retuning, isUsed };
}

export function checkFile(allItems: readonly Item[], around: Surroundings, context: Context): CheckedFile {
  const { reporter } = context;
  const items = itemsInPlace(allItems, 'file', context);
  const [blocks, sentences] = [itemsOf(items, 'block'), itemsOf(items, 'sentence', 'use')];
  const [nodes, settingNodes] = [itemsOf(items, 'block', 'sentence', 'use'), itemsOf(items, 'setting')];
  reportCrowdedLines(sentences, context);

  const known = unchanged(around.previous, settingNodes);
  const dependent = new Set<Item>();
  const activity = (): number => reporter.errorCount + reporter.diagnostics.length + names.references.size;
  const define = (node: Statement['node']): Definition | undefined => {
    const before = activity();
    const definition =
      known.get(node)?.reusable?.definition ??
      (node.kind === 'block' ? defineBlock(node, scope) : defineWaveform([node], node, scope));
    if (activity() !== before) dependent.add(node);
    return definition;
  };
  const names: Names = new Names(blocks, around.imported, define, context, around.hasAllImports);
  const fileSettings = readSettings(settingNodes, 'file', context);
  const scope: Scope = { ...context, names, fileSettings, locate: around.locate };
  const definitions = nodes.map((node) => (node.kind === 'block' ? names.definitionOf(node) : define(node)));

  const used = new Set<Item>([...names.references.values()].map(({ node }) => node));
  const { name: wanted } = around.retuning;
  const pickedKind = sentences.length > 0 ? undefined : defaultKind(blocks.map(({ keyword }) => keyword.text));
  const isPicked = (node: Statement['node']): boolean => {
    if (node.kind !== 'block') return wanted === undefined;
    return wanted === undefined ? node.keyword.text === pickedKind : node.name.text === wanted;
  };
  const statements = nodes.map((node, index): Statement => {
    const kind = node.kind === 'block' ? node.keyword.text : 'waveform';
    const [definition, earlier, isUsed] = [definitions[index], known.get(node), kind === 'waveform' && used.has(node)];
    if (earlier?.reusable?.isUsed === isUsed) return earlier;
    const [errorsBefore, before] = [reporter.errorCount, activity()];
    const block = definition && SETTLE[kind](definition, headingOf(node, isPicked(node), isUsed, around), context);
    if (!block || definition.isPartial || reporter.errorCount > errorsBefore) return { node };
    return dependent.has(node) || activity() !== before
      ? { node, block }
      : { node, block, reusable: { definition, isUsed } };
  });
  const exports = blocks.map((node) => ({ node, path: around.path, definition: names.definitionOf(node) }));
  return { statements, settingNodes, exports, references: names.references };
}
