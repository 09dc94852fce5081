import type { ParameterInformation, SignatureHelp } from 'vscode-languageserver';
import { modulationOf } from '../../grammar/catalogue.js';
import type { PartKey } from '../../grammar/words.js';
import { bareUnitOf } from '../../src/compiler/check/numbers.js';
import { isRequired } from '../../src/compiler/check/parts.js';
import type { Analysis } from '../analysis.js';
import { type Cursor, cursorAt } from '../cursor.js';
import { docOf, domainOf, markdown } from '../docs.js';
import { parametersLeft } from './legal-words.js';

function shapeOf(key: PartKey): string {
  if (key === 'sweep') return '[sweep up|down]';
  const domain = domainOf(key);
  const shape = `${key} ‹${domain ? (bareUnitOf(domain)?.replace('us', 'µs') ?? domain.quantity) : 'integers'}›`;
  return isRequired(key) ? shape : `[${shape}]`;
}

/** The one whose value is being typed, or else the next that is missing. */
function activeKey(cursor: Cursor, offset: number): string | undefined {
  const { key, values, word } = cursor;
  const isOpen = values.length === 0 || word.start < offset || key?.payload === 'Code';
  return (isOpen && key?.payload) || (parametersLeft(cursor)[0] ?? 'sweep');
}

export function signatureHelp(analysis: Analysis, offset: number): SignatureHelp | null {
  const cursor = cursorAt(analysis, offset);
  if (cursor.modulations.length === 0) return null;
  const active = activeKey(cursor, offset);
  const signatures = cursor.modulations.map((type) => {
    const { family, summary, parameters: own } = modulationOf(type);
    const keys: PartKey[] = ['cf', ...own, 'sweep'];
    let label = `${family} ${type}`;
    const parameters = keys.map((key): ParameterInformation => {
      const start = label.length + 1;
      label += ` ${shapeOf(key)}`;
      return { label: [start, label.length], documentation: markdown(docOf({ kind: 'Parameter', text: key }) ?? '') };
    });
    const index = keys.indexOf(active as PartKey);
    return { label, documentation: summary, parameters, activeParameter: index < 0 ? keys.length : index };
  });
  return { signatures, activeSignature: 0, activeParameter: signatures[0].activeParameter };
}
