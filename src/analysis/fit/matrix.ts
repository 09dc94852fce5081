/** Small symmetric matrices. */
export type Matrix = number[][];

/** Keeps a direction that the data leave free from dividing by zero. */
const RIDGE = 1e-13;

/** The inverse of a positive definite matrix, by Gauss-Jordan elimination after scaling its diagonal to 1. */
export function inverseOf(matrix: Matrix): Matrix {
  const scales = matrix.map((row, index) => 1 / Math.sqrt(row[index]));
  const work = matrix.map((row, down) => row.map((entry, across) => entry * scales[down] * scales[across]));
  for (const [pivot, pivotRow] of work.entries()) {
    const divisor = Math.max(pivotRow[pivot], 0) + RIDGE;
    pivotRow[pivot] = 1;
    for (let column = 0; column < work.length; column++) pivotRow[column] /= divisor;
    for (const row of work) {
      if (row === pivotRow) continue;
      const factor = row[pivot];
      row[pivot] = 0;
      for (let column = 0; column < work.length; column++) row[column] -= factor * pivotRow[column];
    }
  }
  return work.map((row, down) => row.map((entry, across) => entry * scales[down] * scales[across]));
}
