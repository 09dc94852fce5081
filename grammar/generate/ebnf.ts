/** The grammar in the W3C's EBNF notation. */
import { type Production, ruleProductions, wordProductions } from './productions.js';

const SUFFIXES = { optional: '?', some: '+', any: '*' } as const;
const MOST_COLUMNS = 100;

function print(node: Production, within?: Production['kind']): string {
  if ('text' in node) return node.kind === 'literal' ? `"${node.text}"` : node.text;
  if ('item' in node) return print(node.item, node.kind) + SUFFIXES[node.kind];
  const text = node.items.map((item) => print(item, node.kind)).join(node.kind === 'choice' ? ' | ' : ' ');
  return within === undefined || within === 'choice' ? text : `( ${text} )`;
}

export function ebnf(): string {
  const productions = [...ruleProductions(), ...wordProductions()];
  const width = Math.max(...productions.map(([name]) => name.length));
  const lineOfAlternatives = new RegExp(`(.{1,${MOST_COLUMNS}})(?: (?=\\|)|$)`, 'g');
  const lines = productions.map(([name, production]) => {
    const pieces = [...print(production).matchAll(lineOfAlternatives)].map(([, piece]) => piece);
    return `${name.padEnd(width)} ::= ${pieces.join(`\n${' '.repeat(width + 3)}`)}`;
  });
  return `${lines.join('\n')}\n`;
}
