import type { TextEdit } from 'vscode-languageserver';
import { format } from '../../src/compiler/format/format.js';
import { type Analysis, rangeOf } from '../analysis.js';

/** A text with syntax errors is left as it is. */
export function formatting(analysis: Analysis): TextEdit[] {
  const { text } = analysis;
  const newText = format(analysis) ?? text;
  return newText === text ? [] : [{ range: rangeOf(analysis, { start: 0, end: text.length }), newText }];
}
