/** A search of a time-frequency grid, at every scale and shape, for rectangles that hold more power than noise would. */

/** Power over the noise's, less 1, by frame and then by bin. The bins are a power of two, and wrap round. */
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

/**
 * Slides a window of two columns along `row`, and halves the row in place for the next scale. Returns the column of the
 * largest window above `least`, or −1, and leaves that window's sum in `largest[0]`.
 */
function slideAndHalve(row: Float32Array, columns: number, least: number, largest: Float64Array): number {
  let best = -1;
  let bestSum = least;
  let previous = row[columns - 1];
  for (let column = 0; column < columns; column += 2) {
    const left = row[column];
    const right = row[column + 1];
    const pair = left + right;
    if (pair > bestSum) {
      bestSum = pair;
      best = column;
    }
    if (previous + left > bestSum) {
      bestSum = previous + left;
      best = (column + columns - 1) % columns;
    }
    row[column >> 1] = pair;
    previous = right;
  }
  largest[0] = bestSum;
  return best;
}

/** Tests every tile of two rows, each `span` frames long, and writes the sums of alternate pairs of rows to `halved`. */
function searchScale(grid: Grid, span: number, search: TileSearch, halved: Float32Array): RowBests {
  const { excess, frames: rows, bins } = grid;
  const leastSums: number[] = [];
  const weights: number[] = [];
  for (let width = 2; width <= Math.min(bins, search.maxBins); width *= 2) {
    leastSums.push(search.threshold(2 * span, width) * 2 * span * width);
    weights.push((2 * span * width) ** -AREA_EXPONENT);
  }
  const bests = new RowBests(rows - 1);
  const pair = new Float32Array(bins);
  const largest = new Float64Array(1);
  for (let row = 0; row < rows - 1; row++) {
    const upper = row * bins;
    for (let bin = 0; bin < bins; bin++) pair[bin] = excess[upper + bin] + excess[upper + bins + bin];
    if (row % 2 === 0) halved.set(pair, upper >> 1);
    for (let scale = 0; scale < leastSums.length; scale++) {
      const column = slideAndHalve(pair, bins >> scale, leastSums[scale], largest);
      if (column < 0 || largest[0] ** 2 * weights[scale] <= bests.fit[row]) continue;
      bests.fit[row] = largest[0] ** 2 * weights[scale];
      bests.bin[row] = column << scale;
      bests.bins[row] = 2 << scale;
    }
  }
  return bests;
}

/** Calls `visit` with the best tile above the threshold at each length and time. Tiles overlap by half. */
export function visitTiles(grid: Grid, search: TileSearch, visit: (tile: Tile, isPeak: boolean) => void): void {
  const halved = new Float32Array((grid.frames >> 1) * grid.bins);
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
