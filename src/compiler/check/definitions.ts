/** What a block says, before its receiver is settled, and the names by which other blocks reach it. */
import type { Span } from '../../../grammar/diagnostic.js';
import { replacement } from '../../../grammar/diagnostic.js';
import { nearestSpelling } from '../../../grammar/spelling.js';
import type { BlockNode, Word } from '../../../grammar/syntax.js';
import type { BlockKind } from '../../../grammar/words.js';
import { LIMITS } from '../limits.js';
import type { Split } from '../program.js';
import type { PendingInterferer } from './interferers.js';
import type { Context } from './numbers.js';
import type { Settings } from './settings.js';
import type { Emission } from './signals.js';

export interface ClassDefinition {
  readonly name: string;
  readonly weight: number;
  readonly settings: Settings;
  readonly emissions: readonly Emission[];
  readonly interferers: readonly PendingInterferer[];
}

/** A waveform has one emission and nothing else. */
export interface Definition {
  readonly settings: Settings;
  readonly emissions: readonly Emission[];
  readonly interferers: readonly PendingInterferer[];
  readonly classes: readonly ClassDefinition[];
  readonly splits: readonly Split[];
  /** Some of its items have errors and are left out. The rest can still be checked, but not used. */
  readonly isPartial?: boolean;
}

export interface Named {
  readonly node: BlockNode;
  /** The file that it is written in. */
  readonly path?: string;
  /** Undefined if the block has errors. */
  readonly definition?: Definition;
}

/** Searching every name for each unknown one is quadratic, so it stops after this many errors. */
const MOST_SUGGESTIONS = 50;

function whole(definition: Definition | undefined): Definition | undefined {
  return definition?.isPartial ? undefined : definition;
}

/** The blocks that a file can name. Its own are read when first needed, so that their order does not matter. */
export class Names {
  /** Each name that has been looked up, with the block that it means. That of the file's own blocks has no path. */
  readonly references = new Map<Word, Named>();
  private readonly own = new Map<string, BlockNode>();
  private readonly read = new Map<BlockNode, Definition | undefined>();
  private readonly inProgress: BlockNode[] = [];

  constructor(
    blocks: readonly BlockNode[],
    private readonly imported: ReadonlyMap<string, readonly Named[]>,
    private readonly define: (block: BlockNode) => Definition | undefined,
    private readonly context: Context,
    /** If an import failed, an unknown name may well be from it. */
    private readonly isComplete: boolean,
  ) {
    for (const block of blocks) {
      const earlier = this.own.get(block.name.text)?.name;
      if (!earlier) this.own.set(block.name.text, block);
      else if (block.name.text) reportRepeatedName(block.name, earlier, context);
    }
  }

  definitionOf(block: BlockNode): Definition | undefined {
    if (!this.read.has(block)) {
      this.inProgress.push(block);
      this.read.set(block, this.define(block));
      this.inProgress.pop();
    }
    return this.read.get(block);
  }

  /** A file's own block hides an imported one of the same name, except from itself. */
  lookUp(name: Word, kind: BlockKind): Definition | undefined {
    const { reporter } = this.context;
    const candidates = this.imported.get(name.text) ?? [];
    const block = this.own.get(name.text);
    const own = block === this.inProgress.at(-1) && candidates.length > 0 ? undefined : block;
    const node = own ?? candidates[0]?.node;
    if (!node) return this.reportUnknown(name, kind);
    if (!own && candidates.length > 1) {
      return reporter.error(name, `${name.text} is in two imports: ${candidates[0].path} and ${candidates[1].path}`);
    }
    this.references.set(name, own ? { node } : candidates[0]);
    if (node.keyword.text !== kind)
      return reporter.error(name, `${name.text} is a ${node.keyword.text}, not a ${kind}`);
    if (!own) return whole(candidates[0].definition);
    if (this.inProgress.includes(own)) return reporter.error(name, `${name.text} is defined in terms of itself`);
    if (this.inProgress.length > LIMITS.depth)
      return reporter.error(name, `blocks use one another more than ${LIMITS.depth} deep`);
    return whole(this.definitionOf(own));
  }

  private reportUnknown(name: Word, kind: BlockKind): undefined {
    const { reporter } = this.context;
    if (!this.isComplete) return undefined;
    const known = reporter.errorCount < MOST_SUGGESTIONS ? [...this.own.keys(), ...this.imported.keys()] : [];
    const nearest = nearestSpelling(name.text, known);
    const advice = nearest ? { fixes: [replacement(name, nearest)] } : { hint: 'Define it here, or import its file.' };
    return reporter.error(name, `there is no ${kind} called ${name.text}`, advice);
  }
}

export function reportRepeatedName(name: Word, earlier: Span, { reporter }: Context): void {
  const labels = [{ start: earlier.start, end: earlier.end, text: 'first used here' }];
  reporter.error(name, `the name ${name.text} is used twice`, { labels });
}
