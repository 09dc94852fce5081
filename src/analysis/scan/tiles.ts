/** A search of a time-frequency grid, at every scale and shape, for rectangles that hold more power than noise would. */

/** Power over the noise's, less 1, by frame and then by bin. The bins are a power of two up to 1024, and wrap round. */
export interface Grid {
  readonly excess: Float32Array;
  readonly frames: number;
  readonly bins: number;
}

export interface Tile {
  readonly frame: number;
  readonly frames: number;
  readonly bin: number;
  readonly bins: number;
  /** Ranks the tiles. It is highest for the one that matches a signal's outline best. */
  readonly fit: number;
}

export interface TileSearch {
  readonly maxFrames: number;
  readonly maxBins: number;
  /** The mean excess above which a tile of this shape is more than noise. */
  threshold(frames: number, bins: number): number;
}

/**
 * Least squares would divide a tile's squared energy by its area, which rates a whole chirp no higher than any piece of
 * it. A lower power of the area prefers the whole.
 */
const AREA_EXPONENT = 0.7;
const MOST_BINS = 1024;

/** −ln of the chance that the mean of so many exponential values is `1 + excess` times what was expected, or more. */
export function surpriseOf(excess: number, cells: number): number {
  if (!(excess > 0)) return 0;
  return cells * (excess - Math.log1p(excess)) + Math.log1p(Math.sqrt(2 * Math.PI * cells) * excess);
}

/** The inverse of `surpriseOf`, by Newton's method from above. */
export function excessFor(surprise: number, cells: number): number {
  let excess = Math.sqrt((2 * surprise) / cells) + (2 * surprise) / cells;
  for (let step = 0; step < 4; step++) {
    excess -= (surpriseOf(excess, cells) - surprise) / ((cells * excess) / (1 + excess) + 1 / excess);
  }
  return excess;
}

/** The best tile so far that starts at each row of one time scale. */
class RowBests {
  readonly fit: Float64Array;
  readonly bin: Int32Array;
  readonly bins: Int32Array;

  constructor(rows: number) {
    this.fit = new Float64Array(rows);
    this.bin = new Int32Array(rows);
    this.bins = new Int32Array(rows);
  }
}

/** One pair of rows, summed. The engine makes the tightest loops over an array of the module's own. */
const pair = new Float64Array(MOST_BINS);

/** Halves the summed row in place, and says whether any two neighbouring columns held more than `least`. */
function halveAndTest(columns: number, least: number): boolean {
  let isAbove = false;
  let previous = pair[columns - 1];
  for (let column = 0; column < columns; column += 2) {
    const left = pair[column & (MOST_BINS - 1)];
    const right = pair[(column + 1) & (MOST_BINS - 1)];
    if (left + right > least || previous + left > least) isAbove = true;
    pair[(column >> 1) & (MOST_BINS - 1)] = left + right;
    previous = right;
  }
  return isAbove;
}

function sumRows({ excess, bins }: Grid, row: number): void {
  const upper = row * bins;
  const lower = upper + bins;
  for (let bin = 0; bin < bins; bin++) pair[bin & (MOST_BINS - 1)] = excess[upper + bin] + excess[lower + bin];
}

/** What a tile of one length must hold, and how its sum is weighed, at each width from 2 bins up. */
interface Widths {
  readonly leastSums: Float64Array;
  readonly weights: Float64Array;
}

/** The slower look at a pair of rows that is known to hold a tile: which is the best? */
function noteBest(grid: Grid, row: number, { leastSums, weights }: Widths, bests: RowBests): void {
  sumRows(grid, row);
  for (let scale = 0; scale < leastSums.length; scale++) {
    const columns = grid.bins >> scale;
    for (let column = 0; column < columns; column++) {
      const sum = pair[column] + pair[(column + 1) & (columns - 1)];
      if (sum <= leastSums[scale] || sum * sum * weights[scale] <= bests.fit[row]) continue;
      bests.fit[row] = sum * sum * weights[scale];
      bests.bin[row] = column << scale;
      bests.bins[row] = 2 << scale;
    }
    halveAndTest(columns, Infinity);
  }
}

/** Tests every tile of two rows, each `span` frames long, and writes the sums of alternate pairs of rows to `halved`. */
function searchScale(grid: Grid, span: number, search: TileSearch, halved: Float32Array): RowBests {
  const { excess, frames: rows, bins } = grid;
  const sizes = Float64Array.from({ length: Math.log2(Math.min(bins, search.maxBins)) }, (_, scale) => 2 << scale);
  const leastSums = sizes.map((width) => search.threshold(2 * span, width) * 2 * span * width);
  const widths = { leastSums, weights: sizes.map((width) => (2 * span * width) ** -AREA_EXPONENT) };
  const bests = new RowBests(rows - 1);
  for (let row = 0; row < rows - 1; row++) {
    sumRows(grid, row);
    let scale = 0;
    while (scale < leastSums.length && !halveAndTest(bins >> scale, leastSums[scale])) scale++;
    if (scale < leastSums.length) noteBest(grid, row, widths, bests);
    if ((row & 1) === 1) continue;
    const upper = row * bins;
    for (let bin = 0; bin < bins; bin++) halved[(upper >> 1) + bin] = excess[upper + bin] + excess[upper + bins + bin];
  }
  return bests;
}

/** Kept from call to call, since fresh memory costs as much as the search. */
let halved = new Float32Array(0);

/** Calls `visit` with the best tile above the threshold at each length and time. Tiles overlap by half. */
export function visitTiles(grid: Grid, search: TileSearch, visit: (tile: Tile, isPeak: boolean) => void): void {
  if (halved.length < grid.excess.length / 2) halved = new Float32Array(Math.ceil(grid.excess.length / 2));
  let scaled = grid;
  for (let span = 1; scaled.frames >= 2 && 2 * span <= search.maxFrames; span *= 2) {
    const { fit, bin, bins } = searchScale(scaled, span, search, halved);
    for (let row = 0; row < fit.length; row++) {
      if (fit[row] === 0) continue;
      const isPeak = !(fit[row - 1] > fit[row]) && !(fit[row + 1] > fit[row]);
      visit({ frame: row * span, frames: 2 * span, bin: bin[row], bins: bins[row], fit: fit[row] }, isPeak);
    }
    scaled = { excess: halved, frames: scaled.frames >> 1, bins: grid.bins };
  }
}
