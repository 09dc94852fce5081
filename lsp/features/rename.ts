import { dirname } from 'node:path';
import { LSPErrorCodes, type Range, ResponseError, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import { parseText } from '../../src/compiler/parse.js';
import { packagePath } from '../../src/io/package-files.js';
import { type Analysis, rangeOf } from '../analysis.js';
import type { Workspace } from '../workspace.js';
import { mentionsOf, type Target, targetAt } from './navigation.js';

function refuse(reason: string): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, reason);
}

function renamableAt(analysis: Analysis, offset: number, workspace: Workspace): Target | undefined {
  const target = targetAt(analysis, offset, workspace);
  const isStandard = target && target.home !== analysis && dirname(target.home.path ?? '') === packagePath('std');
  return isStandard ? refuse(`${target.word.text} is in the standard library, and cannot be renamed.`) : target;
}

function isName(text: string): boolean {
  const { items, syntaxErrors } = parseText(`waveform ${text} {}`);
  return syntaxErrors.length === 0 && items[0]?.kind === 'block' && items[0].name.text === text;
}

function knowsName({ exports, imports }: Analysis, name: string): boolean {
  const visible = [...exports, ...[...imports.values()].flatMap((other) => other.exports)];
  return visible.some(({ node }) => node.name.text === name);
}

export function prepareRename(analysis: Analysis, offset: number, workspace: Workspace): Range | null {
  const target = renamableAt(analysis, offset, workspace);
  return target ? rangeOf(analysis, target.word) : null;
}

export function rename(
  analysis: Analysis,
  offset: number,
  workspace: Workspace,
  newName: string,
): WorkspaceEdit | null {
  const target = renamableAt(analysis, offset, workspace);
  if (!target || newName === target.word.text) return null;
  if (!isName(newName)) refuse('A name is made of letters, digits, underscores and hyphens.');
  const changes: Record<string, TextEdit[]> = {};
  for (const { analysis: file, word } of mentionsOf(target, workspace)) {
    const { uri } = file.document;
    if (!changes[uri] && knowsName(file, newName)) refuse(`The name ${newName} is taken.`);
    changes[uri] ??= [];
    changes[uri].push({ range: rangeOf(file, word), newText: newName });
  }
  return { changes };
}
