/** Checks the items of one file, given what it imports. */
import type { BlockNode, Item, ReferenceNode, SentenceNode } from '../../../grammar/syntax.js';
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
}

export interface Surroundings {
  readonly path?: string;
  readonly imported: ReadonlyMap<string, readonly Named[]>;
  readonly hasAllImports: boolean;
  readonly locate: (path: string) => string;
  /** Applies to the block of that name, or else to whatever `selectBlocks` would pick. */
  readonly retuning: Retuning & { readonly name?: string };
}

export interface CheckedFile {
  readonly statements: readonly Statement[];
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

export function checkFile(allItems: readonly Item[], around: Surroundings, context: Context): CheckedFile {
  const items = itemsInPlace(allItems, 'file', context);
  const blocks = itemsOf(items, 'block');
  const sentences = itemsOf(items, 'sentence', 'use');
  reportCrowdedLines(sentences, context);
  const names = new Names(blocks, around.imported, (block) => defineBlock(block, scope), context, around.hasAllImports);
  const fileSettings = readSettings(itemsOf(items, 'setting'), 'file', context);
  const scope: Scope = { ...context, names, fileSettings, locate: around.locate };

  const nodes = itemsOf(items, 'block', 'sentence', 'use');
  const definitions = nodes.map((node) =>
    node.kind === 'block' ? names.definitionOf(node) : defineWaveform([node], node, scope),
  );
  const used = new Set([...names.references.values()].map(({ node }) => node));
  const { name: wanted } = around.retuning;
  const picked = sentences.length > 0 ? undefined : defaultKind(blocks.map(({ keyword }) => keyword.text));

  const settle = (node: Statement['node'], definition: Definition): Block | undefined => {
    if (node.kind !== 'block') {
      const retuning = wanted === undefined ? around.retuning : {};
      return settleWaveform(definition, { span: node, insertAt: node.end, retuning }, context);
    }
    const name = node.name.text;
    const isPicked = wanted === undefined ? node.keyword.text === picked : name === wanted;
    const retuning = isPicked ? around.retuning : {};
    const heading: Heading = {
      name,
      span: node.name,
      insertAt: node.body.start + 1,
      retuning,
      isUsed: node.keyword.text === 'waveform' && used.has(node),
    };
    return SETTLE[node.keyword.text](definition, heading, context);
  };
  const statements = nodes.map((node, index): Statement => {
    const definition = definitions[index];
    const errorsBefore = context.reporter.errorCount;
    const block = definition && settle(node, definition);
    const isSound = context.reporter.errorCount === errorsBefore && !definition?.isPartial;
    return { node, block: isSound ? block : undefined };
  });
  const exports = blocks.map((node) => ({ node, path: around.path, definition: names.definitionOf(node) }));
  return { statements, exports, references: names.references };
}
