/** Writes grammar/costas-table.json by exhaustive search: for each length, one code of each set of symmetric ones. */
import { writeFileSync } from 'node:fs';
import { packCode, symmetriesOf } from '../grammar/costas-symmetry.js';

/** One more hop takes about five times as long, and adds more to the table than anyone has asked of it. */
const MAX_HOPS = 13;

function search(hops: number): string[] {
  const found: string[] = [];
  const code: number[] = [];
  /** For each lag, a bit for each frequency step already taken. */
  const steps = new Int32Array(hops);
  const stepBit = (hop: number, lag: number): number => 1 << (hop - code[code.length - lag] + hops);
  const toggle = (hop: number): void => {
    for (let lag = 1; lag <= code.length; lag++) steps[lag] ^= stepBit(hop, lag);
  };
  const extend = (used: number): void => {
    if (code.length === hops && symmetriesOf(code).map(packCode).sort()[0] === packCode(code))
      found.push(packCode(code));
    for (let hop = 1; hop <= (code.length === 0 ? Math.ceil(hops / 2) : hops); hop++) {
      let clashes = (used & (1 << hop)) !== 0;
      for (let lag = 1; lag <= code.length && !clashes; lag++) clashes = (steps[lag] & stepBit(hop, lag)) !== 0;
      if (clashes) continue;
      toggle(hop);
      code.push(hop);
      extend(used | (1 << hop));
      code.pop();
      toggle(hop);
    }
  };
  extend(0);
  return found;
}

const table = Array.from({ length: MAX_HOPS }, (_, index) => search(index + 1).join(' '));
writeFileSync('grammar/costas-table.json', `${JSON.stringify(table, null, 2)}\n`);
