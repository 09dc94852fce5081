/** What an editor asks about the statement at the cursor: its picture, and how to name it to the command line. */
import { contains } from '../../grammar/diagnostic.js';
import type { Statement } from '../compiler/check/file.js';
import { type Compilation, statementAt } from '../compiler/compile.js';
import { InputError } from '../compiler/errors.js';
import type { Block } from '../compiler/program.js';
import { specPicture } from '../plot/spec-picture.js';
import { loadBackgrounds } from './backgrounds.js';
import { compileSource, type Source } from './spec.js';

export interface Cursor extends Source {
  readonly offset: number;
}

export interface PreviewRequest extends Cursor {
  readonly width: number;
  /** In place of the spec's. */
  readonly seed?: number;
  /** The key of the picture that is on show. */
  readonly shownKey?: string;
}

export interface Preview {
  /** The same for the same picture. */
  readonly key: string;
  /** An `<svg>` element, for a page made by `htmlPage`. Absent if it is already on show. */
  readonly markup?: string;
}

/** One statement as the command line takes it. */
export interface Target {
  readonly kind: Block['kind'];
  /** For `--name`. A sentence has none, and is the only one left in `text`. */
  readonly name?: string;
  readonly text: string;
}

function soundStatementAt(compilation: Compilation, offset: number): Statement & { readonly block: Block } {
  const statement = statementAt(compilation, offset);
  if (statement?.block) return { ...statement, block: statement.block };
  const errors = compilation.diagnostics.filter(({ severity }) => severity === 'error');
  const error = errors.find(({ start }) => statement && contains(statement.node, start)) ?? errors[0];
  throw new InputError(error?.message ?? 'Write a sentence, such as: FM LFM cf 20 B 5');
}

export async function previewAt(request: PreviewRequest): Promise<Preview> {
  const { offset, width, seed } = request;
  const { node, block } = soundStatementAt(compileSource(request), offset);
  const items = node.kind === 'block' ? node.body.items : [];
  const className = items.filter((item) => item.kind === 'class').find((item) => contains(item, offset))?.name.text;
  const options = { width, seed, className };
  const key = JSON.stringify([block, options]);
  if (key === request.shownKey) return { key };
  return { key, markup: specPicture([block], { ...options, backgrounds: await loadBackgrounds([block]) }).source };
}

export function targetAt(cursor: Cursor): Target {
  const compilation = compileSource(cursor);
  const { node: own, block } = soundStatementAt(compilation, cursor.offset);
  if (block.name !== undefined) return { kind: block.kind, name: block.name, text: cursor.text };
  let text = '';
  let from = 0;
  for (const { node } of compilation.statements) {
    if (node === own || node.kind === 'block') continue;
    text += cursor.text.slice(from, node.start);
    from = node.end;
  }
  return { kind: block.kind, text: text + cursor.text.slice(from) };
}
