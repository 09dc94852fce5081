/** Small summaries of lists of numbers. */

export function sumOf(values: ArrayLike<number>, first = 0, end: number = values.length): number {
  let sum = 0;
  for (let index = first; index < end; index++) sum += values[index];
  return sum;
}

export function meanOf(values: ArrayLike<number>, first = 0, end: number = values.length): number {
  return sumOf(values, first, end) / (end - first);
}

/** The value that `share` of the others lie below, between neighbours if need be. */
export function quantileOf(values: ArrayLike<number>, share: number): number {
  const sorted = new Float64Array(values).sort();
  const position = share * (sorted.length - 1);
  const below = Math.floor(position);
  return position === below ? sorted[below] : sorted[below] + (position - below) * (sorted[below + 1] - sorted[below]);
}

export function medianOf(values: ArrayLike<number>): number {
  return quantileOf(values, 0.5);
}

/** For normal values, the standard deviation is this many median absolute deviations. */
const DEVIATIONS_PER_MAD = 1.4826;

/** A standard deviation that outliers do not move. */
export function spreadOf(values: readonly number[]): number {
  const middle = medianOf(values);
  return DEVIATIONS_PER_MAD * medianOf(values.map((value) => Math.abs(value - middle)));
}

/** Unlike `Math.min(...values)`, this takes a list of any length. */
export function extremesOf(values: Iterable<number>): [least: number, most: number] {
  let least = Infinity;
  let most = -Infinity;
  for (const value of values) {
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return [least, most];
}
