/** Dividing work among machines. */

/** Share `index` of `count`, from 0. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** The shard's unbroken run of `total` things, the end excluded. It may be empty. No shard means all of them. */
export function shareRange(total: number, shard?: Shard): readonly [first: number, end: number] {
  if (!shard) return [0, total];
  const edge = (index: number): number => Math.ceil((total * index) / shard.count);
  return [edge(shard.index), edge(shard.index + 1)];
}

export function shareOf<Item>(items: readonly Item[], shard?: Shard): Item[] {
  return items.slice(...shareRange(items.length, shard));
}
