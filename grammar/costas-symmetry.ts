/** The images of a permutation under the square's eight symmetries. Those of a Costas code are Costas too. */
export function symmetriesOf(code: readonly number[]): number[][] {
  const transposed = code.slice();
  for (let index = 0; index < code.length; index++) transposed[code[index] - 1] = index + 1;
  return [code.slice(), transposed]
    .flatMap((image) => [image, image.toReversed()])
    .flatMap((image) => [image, image.map((hop) => code.length + 1 - hop)]);
}

/** A code as one letter per hop, with `a` for 1. */
export function packCode(code: readonly number[]): string {
  return String.fromCharCode(...code.map((hop) => 96 + hop));
}

export function unpackCode(letters: string): number[] {
  return Array.from(letters, (letter) => letter.charCodeAt(0) - 96);
}
