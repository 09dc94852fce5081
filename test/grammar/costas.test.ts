import { expect, test } from 'vitest';
import { findCostasClash, isCostas } from '../../grammar/codes.js';
import { CostasPrefix, costasCodes, MAX_TABLED_HOPS } from '../../grammar/costas.js';

test('the table holds the published number of Costas codes of each length, all valid', () => {
  const lengths = Array.from({ length: MAX_TABLED_HOPS }, (_, index) => costasCodes(index + 1));
  // OEIS A008404
  expect(lengths.map((codes) => codes.length)).toEqual([1, 2, 4, 12, 40, 116, 200, 444, 760, 2160, 4368, 7852, 12828]);
  expect(lengths.flat().every(isCostas)).toBe(true);
});

test.each([14, 15, 16, 17, 18, 20, 22, 28, 30, 40])('codes of %i hops are constructed', (hops) => {
  const codes = costasCodes(hops);
  expect(codes.length).toBeGreaterThan(0);
  expect(codes.every((code) => code.length === hops && isCostas(code))).toBe(true);
});

test('a clash names two hop pairs with the same displacement', () => {
  expect(findCostasClash([1, 2, 4, 5, 3])).toEqual([
    [0, 1],
    [2, 3],
  ]);
});

test('a prefix offers only hops that can finish a code', () => {
  const prefix = CostasPrefix.start(4, 4).next.get(2).next.get(4);
  expect([prefix.complete, ...prefix.next.keys()]).toEqual([false, 3]);
  expect(prefix.next.get(3).next.get(1).complete).toBe(true);
});
