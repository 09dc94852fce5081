/**
 * The phase law of each modulation in the catalogue. Synthesis and the fit both use these. Polyphase and polytime
 * codes follow P. E. Pace, "Detecting and Classifying Low Probability of Intercept Radar", chapter 5.
 */
import type { ModulationName, ValuesOf } from '../../grammar/catalogue.js';
import { BARKER_CODES } from '../../grammar/codes.js';
import type { Values } from '../../grammar/parameters.js';

/** Evenly spaced instants within a part, as fractions u of its duration: `first`, `first + step`, and so on. */
export interface Fractions {
  readonly first: number;
  readonly step: number;
  readonly durationS: number;
}

/** Writes θ/2π, in cycles, for each instant. Each law has its own loop, so that the engine can inline it. */
export type PhaseLaw<Own = Values> = (values: Own, at: Fractions, cycles: Float64Array) => void;

/** An instant on an edge belongs to the later side, whichever way its arithmetic was rounded. */
export const EDGE_TOLERANCE = 1e-9;

/** Calls `fill` for each of `count` equal slots that holds instants, with the range of their indices. */
function forEachSlot(
  count: number,
  at: Fractions,
  length: number,
  fill: (slot: number, from: number, to: number) => void,
): void {
  let from = 0;
  while (from < length) {
    const position = (at.first + from * at.step) * count;
    const slot = Math.max(0, Math.min(count - 1, Math.floor(position + EDGE_TOLERANCE)));
    const next = Math.ceil(((slot + 1 - EDGE_TOLERANCE) / count - at.first) / at.step);
    const to = slot === count - 1 ? length : Math.min(length, Math.max(from + 1, next));
    fill(slot, from, to);
    from = to;
  }
}

function chips(count: number, at: Fractions, cycles: Float64Array, cyclesOf: (chip: number) => number): void {
  forEachSlot(count, at, cycles.length, (chip, from, to) => cycles.fill(cyclesOf(chip), from, to));
}

/** A code of M groups of M chips. */
function squareCode(cyclesOf: (order: number, group: number, chip: number) => number): PhaseLaw<Values<'code_length'>> {
  return ({ code_length: order }, at, cycles) =>
    chips(order * order, at, cycles, (chip) => cyclesOf(order, Math.floor(chip / order), chip % order));
}

const hops: PhaseLaw<Values<'FH' | 'Code'>> = ({ FH, Code }, at, cycles) => {
  const middle = (Code.reduce((a, b) => Math.max(a, b)) + 1) / 2;
  const cyclesPerStep = (FH * at.durationS) / Code.length;
  let hopsPassed = 0;
  let atHopStart = 0;
  forEachSlot(Code.length, at, cycles.length, (hop, from, to) => {
    for (; hopsPassed < hop; hopsPassed++) atHopStart += (Code[hopsPassed] - middle) * cyclesPerStep;
    const cyclesPerHop = (Code[hop] - middle) * cyclesPerStep;
    const first = atHopStart + cyclesPerHop * (at.first * Code.length - hop);
    const step = cyclesPerHop * at.step * Code.length;
    for (let index = from; index < to; index++) cycles[index] = first + index * step;
  });
};

/** Rounds `linear(j)·v + quadratic·v²` down to a phase state, at fraction v of segment j. */
function polytime(
  { seg_num, phasestate_num }: Values<'seg_num' | 'phasestate_num'>,
  at: Fractions,
  cycles: Float64Array,
  linear: (segment: number) => number,
  quadratic: number,
): void {
  const cyclesPerState = 1 / phasestate_num;
  const curve = quadratic * phasestate_num;
  const step = at.step * seg_num;
  forEachSlot(seg_num, at, cycles.length, (segment, from, to) => {
    const slope = linear(segment) * phasestate_num;
    const first = at.first * seg_num - segment;
    for (let index = from; index < to; index++) {
      const v = first + index * step;
      cycles[index] = Math.floor(v * (slope + curve * v) + EDGE_TOLERANCE) * cyclesPerState;
    }
  });
}

/** The integral of a triangle wave that runs between ±1/2 and starts at its lowest, over `periods` of it. */
function triangleIntegral(periods: number): number {
  const fromPeak = periods - Math.floor(periods) - 0.5;
  return fromPeak * (0.5 - Math.abs(fromPeak));
}

export const PHASE_LAWS: { readonly [Type in ModulationName]: PhaseLaw<ValuesOf<Type>> } = {
  CW: (_values, _at, cycles) => cycles.fill(0),
  LFM: ({ B }, { first, step, durationS }, cycles) => {
    const scale = (B * durationS) / 2;
    for (let index = 0; index < cycles.length; index++) {
      const u = first + index * step;
      cycles[index] = scale * u * (u - 1);
    }
  },
  Sin: ({ B, T, phase }, { first, step, durationS }, cycles) => {
    const scale = (B * T) / (4 * Math.PI);
    const radiansPerPart = (2 * Math.PI * durationS) / T;
    const startRadians = (phase * Math.PI) / 180;
    const offset = Math.cos(startRadians);
    const cosStep = Math.cos(radiansPerPart * step);
    const sinStep = Math.sin(radiansPerPart * step);
    let cos = Math.cos(startRadians + radiansPerPart * first);
    let sin = Math.sin(startRadians + radiansPerPart * first);
    for (let index = 0; index < cycles.length; index++) {
      cycles[index] = scale * (offset - cos);
      const nextCos = cos * cosStep - sin * sinStep;
      sin = sin * cosStep + cos * sinStep;
      cos = nextCos;
    }
  },
  Tri: ({ B, T, phase }, { first, step, durationS }, cycles) => {
    const offset = triangleIntegral(phase / 360);
    const firstPeriods = phase / 360 + (first * durationS) / T;
    const stepPeriods = (step * durationS) / T;
    for (let index = 0; index < cycles.length; index++) {
      cycles[index] = B * T * (triangleIntegral(firstPeriods + index * stepPeriods) - offset);
    }
  },
  NLFM: ({ B, alpha }, { first, step, durationS }, cycles) => {
    const scale = (B * durationS) / (4 * alpha * Math.tan(alpha));
    const atEdge = Math.cos(alpha);
    for (let index = 0; index < cycles.length; index++) {
      cycles[index] = scale * Math.log(atEdge / Math.cos(alpha * (2 * (first + index * step) - 1)));
    }
  },
  Costas: hops,
  Step: hops,
  Frank: squareCode((order, group, chip) => (group * chip) / order),
  P1: squareCode((order, group, chip) => (-(order - 1 - 2 * group) * (group * order + chip)) / (2 * order)),
  P2: squareCode((order, group, chip) => (-(2 * chip + 1 - order) * (2 * group + 1 - order)) / (4 * order)),
  P3: ({ code_length }, at, cycles) => chips(code_length, at, cycles, (chip) => (chip * chip) / (2 * code_length)),
  P4: ({ code_length }, at, cycles) =>
    chips(code_length, at, cycles, (chip) => (chip * chip) / (2 * code_length) - chip / 2),
  Barker: ({ code_length }, at, cycles) =>
    chips(code_length, at, cycles, (chip) => (BARKER_CODES[code_length][chip] === '+' ? 0 : 0.5)),
  Binary: ({ Code }, at, cycles) => chips(Code.length, at, cycles, (chip) => Code[chip] / 2),
  Poly: ({ Code, phasestate_num }, at, cycles) => chips(Code.length, at, cycles, (chip) => Code[chip] / phasestate_num),
  T1: (values, at, cycles) => polytime(values, at, cycles, (segment) => segment, 0),
  T2: (values, at, cycles) => polytime(values, at, cycles, (segment) => (2 * segment - values.seg_num + 1) / 2, 0),
  T3: (values, at, cycles) =>
    polytime(values, at, cycles, () => 0, (values.deltaF * at.durationS) / values.seg_num / 2),
  T4: (values, at, cycles) => {
    const quadratic = (values.deltaF * at.durationS) / values.seg_num / 2;
    polytime(values, at, cycles, () => -quadratic, quadratic);
  },
};
