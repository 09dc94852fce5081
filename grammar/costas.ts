/** Where Costas codes come from: a complete table of the short ones, and algebraic constructions for longer ones. */
import { isCostas } from './codes.js';
import { symmetriesOf, unpackCode } from './costas-symmetry.js';
import table from './costas-table.json' with { type: 'json' };

type Code = readonly number[];

/** Up to this length, `costasCodes` lists every code that exists. */
export const MAX_TABLED_HOPS = table.length;
/** The constructions are quadratic in memory, and radars use a few tens of hops. */
export const MAX_CONSTRUCTED_HOPS = 130;
/** Taking dots off the corners of a Welch or Golomb code reaches at most this far below its prime. */
const MAX_HOPS_BELOW_PRIME = 5;
/** Enough variety for a dataset, at a bounded cost. */
const MAX_ROOTS = 4;

const byLength = new Map<number, readonly Code[]>();

function isPrime(candidate: number): boolean {
  for (let divisor = 2; divisor * divisor <= candidate; divisor++) if (candidate % divisor === 0) return false;
  return true;
}

/** For each primitive root of a prime, its powers from the 0th. */
function primitivePowers(prime: number): number[][] {
  const cycles: number[][] = [];
  for (let root = 2; root < prime; root++) {
    const powers = [1];
    for (let power = root; power !== 1; power = (power * root) % prime) powers.push(power);
    if (powers.length === prime - 1) cycles.push(powers);
  }
  return cycles;
}

/** Welch and Lempel-Golomb codes over a prime field (S. W. Golomb and H. Taylor, Proc. IEEE, 1984). */
function algebraicCodes(prime: number): Code[] {
  const cycles = primitivePowers(prime);
  return cycles
    .slice(0, MAX_ROOTS)
    .flatMap((powers) => [
      ...powers.map((_, shift) => [...powers.slice(shift), ...powers.slice(0, shift)]),
      ...cycles.map((other) => powers.slice(1).map((power) => other.indexOf(prime + 1 - power))),
    ]);
}

/** The codes of the wanted length that adding one corner dot, or taking some off, makes of a code. */
function resized(code: Code, hops: number): Code[] {
  if (code.length === hops) return [code];
  if (code.length + 1 < hops) return [];
  const images = symmetriesOf(code);
  if (code.length < hops) return images.map((image) => [...image, hops]).filter(isCostas);
  const cornered = images.find((image) => image.at(-1) === code.length);
  return cornered ? resized(cornered.slice(0, -1), hops) : [];
}

function constructed(hops: number): Code[] {
  const primes = Array.from({ length: MAX_HOPS_BELOW_PRIME + 1 }, (_, above) => hops + above).filter(isPrime);
  return primes.flatMap(algebraicCodes).flatMap((code) => resized(code, hops));
}

function withSymmetries(codes: readonly Code[], keyOf: (code: Code) => number | string): Code[] {
  return [...new Map(codes.flatMap(symmetriesOf).map((code) => [keyOf(code), code])).values()];
}

/**
 * Distinct Costas codes of a length, in a fixed order: all of them up to `MAX_TABLED_HOPS`, and beyond that those that
 * the constructions give, which for some lengths is none.
 */
export function costasCodes(hops: number): readonly Code[] {
  if (hops < 1 || hops > MAX_CONSTRUCTED_HOPS) return [];
  let codes = byLength.get(hops);
  if (!codes) {
    codes =
      hops <= MAX_TABLED_HOPS
        ? withSymmetries(table[hops - 1].split(' ').map(unpackCode), (code) =>
            code.reduce((key, hop) => key * 16 + hop),
          )
        : withSymmetries(constructed(hops), String);
    byLength.set(hops, codes);
  }
  return codes;
}

/** The start of a tabled Costas code, and the hops by which it can go on to be a whole one. */
export class CostasPrefix {
  private branches: Map<number, CostasPrefix> | undefined;

  private constructor(
    private readonly length: number,
    private readonly codes: readonly Code[],
  ) {}

  /** The empty prefix of the codes with `minHops` to `maxHops` hops. */
  static start(minHops = 1, maxHops = MAX_TABLED_HOPS): CostasPrefix {
    const lengths = Array.from(
      { length: Math.min(maxHops, MAX_TABLED_HOPS) - minHops + 1 },
      (_, index) => minHops + index,
    );
    return new CostasPrefix(0, lengths.flatMap(costasCodes));
  }

  /** Whether it is a whole code as it stands. Codes are in order of length, so that one would be first. */
  get complete(): boolean {
    return this.codes[0]?.length === this.length;
  }

  /** Each hop that may come next, with the longer prefix that it makes. */
  get next(): ReadonlyMap<number, CostasPrefix> {
    if (!this.branches) {
      const byHop: Code[][] = [];
      for (const code of this.codes) {
        if (code.length === this.length) continue;
        byHop[code[this.length]] ??= [];
        byHop[code[this.length]].push(code);
      }
      this.branches = new Map(
        byHop.flatMap((codes, hop) => [[hop, new CostasPrefix(this.length + 1, codes)] as const]),
      );
    }
    return this.branches;
  }
}
