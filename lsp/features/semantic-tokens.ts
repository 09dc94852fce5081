import { type SemanticTokens, SemanticTokensBuilder, type SemanticTokensLegend } from 'vscode-languageserver';
import { TOKENS as T } from '../../grammar/tokens.js';
import { WORDS } from '../../grammar/words.js';
import type { Analysis } from '../analysis.js';

/** By the name of the token. Any other word is a keyword, and punctuation is left to the editor. */
const TYPES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(Object.keys(WORDS).map((kind) => [kind, 'keyword'])),
  Comment: 'comment',
  Text: 'string',
  Number: 'number',
  Unit: 'number',
  PerHop: 'operator',
  Dots: 'operator',
  Modulation: 'type',
  InterfererKind: 'type',
  Parameter: 'parameter',
  Setting: 'property',
  Option: 'enumMember',
  Scope: 'enumMember',
  Name: 'function',
};

export const LEGEND: SemanticTokensLegend = {
  tokenTypes: [...new Set(Object.values(TYPES))],
  tokenModifiers: ['declaration'],
};

export function semanticTokens({ document, tokens, comments }: Analysis): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  const all = [...tokens, ...comments].sort((a, b) => a.startOffset - b.startOffset);
  for (const [index, { tokenType, startOffset, image }] of all.entries()) {
    const type = LEGEND.tokenTypes.indexOf(TYPES[tokenType.name]);
    if (type < 0 || !image) continue;
    const isDeclaration = tokenType === T.Name && [T.BlockKind, T.Class, T.Split].includes(all[index - 1].tokenType);
    const { line, character } = document.positionAt(startOffset);
    builder.push(line, character, image.length, type, Number(isDeclaration));
  }
  return builder.build();
}
