/** A document with its compilation, and the step between the compiler's offsets and the protocol's positions. */
import type { Location, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { contains, type Span } from '../grammar/diagnostic.js';
import { spanOf, TOKENS, type Token } from '../grammar/tokens.js';
import type { Compilation } from '../src/compiler/compile.js';

export interface Analysis extends Compilation {
  readonly document: TextDocument;
}

export function rangeOf({ document }: Analysis, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function spanOfRange({ document }: Analysis, { start, end }: Range): Span {
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}

export function locationOf(analysis: Analysis, span: Span): Location {
  return { uri: analysis.document.uri, range: rangeOf(analysis, span) };
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start <= b.end && b.start <= a.end;
}

/** The index of the token at an offset, or −1. Between two that touch, it is the later. */
export function tokenIndexAt({ tokens }: Analysis, offset: number): number {
  const isAt = (token: Token): boolean => token.tokenType !== TOKENS.Newline && contains(spanOf(token), offset);
  return tokens.findLastIndex(isAt);
}
