/**
 * Seeded random numbers. Datasets promise the same bytes for the same seed in every release, and noise is most of
 * their cost, so the generator is fixed here: xoshiro128++ (Blackman and Vigna, 2018) under a ziggurat (Marsaglia and
 * Tsang, 2000).
 */
import type { Iq } from './iq.js';

const TWO_TO_32 = 2 ** 32;
/** With this many layers, only one draw in 450 needs more than a multiplication and a comparison. */
const LAYER_BITS = 11;
const LAYERS = 2 ** LAYER_BITS;
/** Where the tail starts, and each layer's area, for that many layers. */
const TAIL_START = 4.216370409511897;
const LAYER_AREA = 6.126065176240464e-4;

const density = (x: number): number => Math.exp(-0.5 * x * x);
const EDGES = new Float64Array(LAYERS + 1);
EDGES[0] = LAYER_AREA / density(TAIL_START);
EDGES[1] = TAIL_START;
for (let layer = 2; layer < LAYERS; layer++) {
  EDGES[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / EDGES[layer - 1] + density(EDGES[layer - 1])));
}
const HEIGHTS = EDGES.map(density);
/** A draw's low bits pick the layer, and the whole word is a signed position in it. */
const POSITIONS = 2 ** 31;
const WIDTHS = EDGES.map((edge) => edge / POSITIONS);

/** MurmurHash3's finaliser, so that neighbouring seeds give unrelated streams. */
function scramble(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/**
 * `bits` and the common case of `normal` in one loop with no calls, which keeps the state in registers and is three
 * times as fast. It stops before the first draw that needs more, and returns that draw's index.
 */
function addSureNormals(state: Int32Array, values: Float32Array, from: number, deviation: number): number {
  const layerMask = LAYERS - 1;
  const widths = WIDTHS;
  const edges = EDGES;
  const scale = +deviation;
  const count = values.length | 0;
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let index = from | 0;
  for (; index < count; index++) {
    const sum = (a + d) | 0;
    const word = (((sum << 7) | (sum >>> 25)) + a) | 0;
    const layer = word & layerMask;
    const x = word * widths[layer];
    if (Math.abs(x) >= edges[layer + 1]) break;
    values[index] += scale * x;
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = (d << 11) | (d >>> 21);
  }
  state[0] = a;
  state[1] = b;
  state[2] = c;
  state[3] = d;
  return index;
}

export class Random {
  private readonly state = Int32Array.of(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344);

  /** Each list of whole numbers, such as a seed and an example's index, names its own stream. */
  constructor(...keys: readonly number[]) {
    const { state } = this;
    for (const key of keys) {
      state[0] ^= key;
      state[1] ^= Math.floor(key / TWO_TO_32);
      for (let round = 0; round < 8; round++) state[(round + 1) & 3] += scramble(state[round & 3] + round);
    }
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const { state } = this;
    const sum = (state[0] + state[3]) | 0;
    const result = (((sum << 7) | (sum >>> 25)) + state[0]) | 0;
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = (state[3] << 11) | (state[3] >>> 21);
    return result;
  }

  /** Uniform between `low` and `high`, the ends excluded. */
  uniform(low = 0, high = 1): number {
    return low + ((high - low) * ((this.bits() >>> 0) + 0.5)) / TWO_TO_32;
  }

  /** Uniform in the logarithm. */
  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.uniform();
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.uniform() * (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)];
  }

  /** A copy in random order. */
  shuffled<Item>(items: readonly Item[]): Item[] {
    const order = [...items];
    for (let last = order.length - 1; last > 0; last--) {
      const other = this.integer(0, last);
      [order[last], order[other]] = [order[other], order[last]];
    }
    return order;
  }

  /** A standard normal value. */
  normal(): number {
    const word = this.bits();
    const layer = word & (LAYERS - 1);
    const x = word * WIDTHS[layer];
    return Math.abs(x) < EDGES[layer + 1] ? x : this.normalAtEdge(layer, x);
  }

  /** Adds complex white Gaussian noise of the given power to each sample. */
  addNoise(samples: Iq, power: number): void {
    const deviation = Math.sqrt(power / 2);
    let index = 0;
    while (index < samples.length) {
      index = addSureNormals(this.state, samples, index, deviation);
      if (index < samples.length) samples[index++] += deviation * this.normal();
    }
  }

  private normalAtEdge(layer: number, x: number): number {
    if (layer === 0) return Math.sign(x) * this.tail();
    return this.uniform(HEIGHTS[layer], HEIGHTS[layer + 1]) < density(x) ? x : this.normal();
  }

  private tail(): number {
    for (;;) {
      const beyond = -Math.log(this.uniform()) / TAIL_START;
      if (-2 * Math.log(this.uniform()) > beyond * beyond) return TAIL_START + beyond;
    }
  }
}
