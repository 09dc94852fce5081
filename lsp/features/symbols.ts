import { type DocumentSymbol, SymbolKind, type WorkspaceSymbol } from 'vscode-languageserver';
import type { Span } from '../../grammar/diagnostic.js';
import type { Item } from '../../grammar/syntax.js';
import { type Analysis, locationOf, rangeOf } from '../analysis.js';
import type { Workspace } from '../workspace.js';

const BLOCK_KINDS = { waveform: SymbolKind.Function, dataset: SymbolKind.Class, scene: SymbolKind.Module };

interface Outline {
  readonly name: string;
  readonly kind: SymbolKind;
  readonly at?: Span;
}

function outlineOf(item: Item): Outline | undefined {
  switch (item.kind) {
    case 'block':
      return { name: item.name.text, kind: BLOCK_KINDS[item.keyword.text], at: item.name };
    case 'class':
      return { name: item.name.text, kind: SymbolKind.EnumMember, at: item.name };
    case 'sentence': {
      const parts = item.parts.map(
        ({ family, modulations }) => `${family.text} ${modulations.map(({ text }) => text).join('|')}`,
      );
      return { name: parts.join(' ').trim(), kind: SymbolKind.Object };
    }
    case 'use':
      return { name: item.names.map(({ text }) => text).join('|'), kind: SymbolKind.Object };
    case 'emit':
      return { name: outlineOf(item.source)?.name ?? '', kind: SymbolKind.Event };
    case 'interferer':
      return { name: item.type.text, kind: SymbolKind.Event };
    default:
      return undefined;
  }
}

export function documentSymbols(analysis: Analysis, items = analysis.items): DocumentSymbol[] {
  return items.flatMap((item) => {
    const outline = outlineOf(item);
    if (!outline?.name) return [];
    const { name, kind, at = item } = outline;
    const inner =
      item.kind === 'block' ? item.body.items.filter((one) => one.kind !== 'sentence' && one.kind !== 'use') : [];
    const detail = item.kind === 'block' ? item.keyword.text : item.kind;
    const [range, selectionRange] = [rangeOf(analysis, item), rangeOf(analysis, at)];
    return { name, kind, detail, range, selectionRange, children: documentSymbols(analysis, inner) };
  });
}

/** Whether the letters of the query come in the name, in order. */
function matches(name: string, query: string): boolean {
  let found = 0;
  for (const letter of name.toLowerCase()) if (letter === query[found]) found++;
  return found >= query.length;
}

export function workspaceSymbols(query: string, workspace: Workspace): WorkspaceSymbol[] {
  const letters = query.toLowerCase();
  const symbolsIn = (analysis: Analysis, items: readonly Item[], containerName?: string): WorkspaceSymbol[] =>
    items.flatMap((item) => {
      if (!('body' in item)) return [];
      const { name, kind } = outlineOf(item) as Outline;
      const own =
        name && matches(name, letters)
          ? [{ name, kind, containerName, location: locationOf(analysis, item.name) }]
          : [];
      return [...own, ...symbolsIn(analysis, item.body.items, name)];
    });
  return workspace.analyseAll((text) => text.includes('{')).flatMap((analysis) => symbolsIn(analysis, analysis.items));
}
