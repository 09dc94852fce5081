/** Every named phase code against the samples, each over all carriers at once by one small FFT. */
import { MODULATION_NAMES, type ModulationName, modulationOf } from '../../../grammar/catalogue.js';
import type { ScalarName, Sweep } from '../../../grammar/parameters.js';
import { type Part, slotCount } from '../../compiler/pulse.js';
import { isValidValue } from '../../compiler/validity.js';
import { energyOf, type Iq } from '../../dsp/iq.js';
import { between, type Candidate, clamp, isStepped, partOf, type Scope } from './candidate.js';
import { costOf } from './cost.js';
import { type Fit, refine } from './refine.js';
import { carrier, RunningSum } from './running-sum.js';
import { codeCycles, finestSteps } from './steps.js';
import { cellSpectrum, strongestTone } from './tones.js';

export interface Code {
  readonly part: Part;
  readonly steps: number;
  readonly cells: number;
  readonly cost: number;
  /** Its mean phasor in each cell, scaled to a mean power of 1. */
  readonly template: Iq;
}

export interface Match {
  readonly code: Code;
  readonly start: number;
  readonly end: number;
  /** From the carrier that the samples were demodulated by. */
  readonly offset: number;
  readonly value: number;
}

const LONGEST_RARE = 32;
/** A code that sweeps at most this many cycles is surveyed on a grid of this many steps to the pulse. Boxes lean outwards. */
const SHORT_CODE = 16;
const SHORT_CODE_GRID = 14;
const FEWEST_CELLS = 32;
const MOST_UNEVEN_CELLS = 512;
/** Codes within this share and these nats of the best get the next, dearer, look. */
const AFTER_SURVEY = { share: 0.6, nats: 10, most: 12 };
const AFTER_ALIGNING = { share: 0.9, nats: 12, most: 5 };

const running = new RunningSum();
let cells = new Float32Array(0);

export function codeOf(part: Part): Code {
  const steps = finestSteps(part);
  const isUniform = steps === slotCount(part);
  const count = isUniform
    ? steps * Math.max(2, Math.ceil(FEWEST_CELLS / steps))
    : clamp(2 * steps, 48, MOST_UNEVEN_CELLS);
  const perCell = isUniform ? 1 : 8;
  const sums = new Float32Array(2 * count);
  for (const [index, cycles] of codeCycles(part, count * perCell).entries()) {
    sums[2 * Math.floor(index / perCell)] += Math.cos(2 * Math.PI * cycles);
    sums[2 * Math.floor(index / perCell) + 1] += Math.sin(2 * Math.PI * cycles);
  }
  const scale = Math.sqrt(count / energyOf(sums));
  return { part, steps, cells: count, cost: costOf([part]), template: sums.map((value) => value * scale) };
}

function valuesUpTo(type: ModulationName, names: readonly ScalarName[], most: number): Part[] {
  if (names.length === 0) return [partOf(type, 0, {}, 1), partOf(type, 0, {}, -1)];
  const [name, ...others] = names;
  const values = Array.from({ length: most - 1 }, (_, index) => index + 2);
  return valuesUpTo(type, others, most).flatMap((part) =>
    values.filter((value) => isValidValue(type, name, value)).map((value) => ({ ...part, [name]: value })),
  );
}

/** The codes of the catalogue that whole numbers alone describe, with each number at most as given. */
function namedCodes(mostAlone: number, mostTogether: number): Part[] {
  return MODULATION_NAMES.flatMap((type) => {
    const { parameters, code, mirror, sweep } = modulationOf(type);
    if (code || !isStepped({ type })) return [];
    const parts = valuesUpTo(type, parameters as ScalarName[], parameters.length > 1 ? mostTogether : mostAlone);
    // Two states are their own mirror image.
    return parts.filter((part) => part.sweep === sweep || (mirror === 'new' && part.phasestate_num !== 2));
  });
}

function isCommon(part: Part): boolean {
  const { seg_num, phasestate_num = 0 } = part;
  if (seg_num !== undefined) return seg_num <= 4 && phasestate_num <= 4;
  const chips = slotCount(part);
  return chips <= 13 || (chips <= 100 && Number.isInteger(Math.sqrt(chips)));
}

let common: Code[] | undefined;
let rare: Code[] | undefined;

/** The codes that most radars use. Leaving the others for later costs nothing but time. */
export function commonCodes(): Code[] {
  common ??= namedCodes(100, 4).filter(isCommon).map(codeOf);
  return common;
}

/** The other short codes whose band could be this many cycles over the pulse. Longer ones are found by their chirp. */
export function rareCodes(cycles: number): Code[] {
  rare ??= namedCodes(LONGEST_RARE, 8)
    .filter((part) => !isCommon(part) && slotCount(part) <= LONGEST_RARE)
    .map(codeOf);
  return rare.filter(({ part }) => sweptCycles(part) < 2 * cycles + 8 && sweptCycles(part) > cycles / 40);
}

/** About how many cycles of bandwidth over its length a named code sweeps. */
export function sweptCycles(part: Part): number {
  return part.seg_num === undefined ? slotCount(part) : part.seg_num ** 2;
}

/** The named codes, in one sweep, of about this many chips. */
export function codesNear(chips: number, sweep: Sweep): Code[] {
  const reach = Math.min(8, 2 + Math.ceil(chips / 100));
  const lengths = Array.from({ length: 2 * reach + 1 }, (_, index) => Math.round(chips) - reach + index);
  const orders = [Math.floor, Math.ceil].map((round) => round(Math.sqrt(chips)));
  const isNear = (part: Part): boolean => Math.abs(slotCount(part) - chips) <= Math.max(reach, 2 * Math.sqrt(chips));
  return MODULATION_NAMES.filter((type) => String(modulationOf(type).parameters) === 'code_length')
    .flatMap((type) =>
      [...new Set([...lengths, ...orders, ...orders.map((order) => order ** 2)])]
        .filter((code_length) => isValidValue(type, 'code_length', code_length))
        .map((code_length) => ({ type, cf: 0, sweep, code_length })),
    )
    .filter(isNear)
    .map(codeOf);
}

/** How well a code matches a running sum between two edges, at its best carrier. */
export function matchCode(sums: RunningSum, code: Code, start: number, end: number): Match {
  const length = (end - start) / code.cells;
  if (cells.length < 2 * code.cells) cells = new Float32Array(2 * code.cells);
  sums.cells(start, length, code.cells, cells);
  const { frequency, power } = strongestTone(cellSpectrum(cells, 0, code.cells, code.template), 0.35);
  return { code, start, end, offset: frequency / length, value: power / (end - start) - code.cost };
}

export function shortlist<Item extends { value: number }>(
  items: Item[],
  { share, nats, most }: typeof AFTER_SURVEY,
): Item[] {
  const sorted = items.sort((a, b) => b.value - a.value).slice(0, most);
  return sorted.filter(({ value }, index) => index === 0 || value >= share * sorted[0].value - nats);
}

function better(best: Match, next: Match): Match {
  return next.value > best.value ? next : best;
}

/** A long code is nearly a chirp: a wrong start only moves its carrier, but a wrong length blurs it. */
function survey(code: Code, { start, end, reach }: Scope): Match {
  const step = (0.6 * (end - start)) / code.steps;
  let best = matchCode(running, code, start, end);
  for (let stretch = step; stretch < reach * 0.6 + step / 2; stretch += step) {
    best = better(best, matchCode(running, code, start - stretch, end + stretch));
    best = better(best, matchCode(running, code, start + stretch, end - stretch));
  }
  return best;
}

/** A short code has no such ridge, so each edge is tried on its own. */
function surveyShort(code: Code, { start, end, reach }: Scope): Match {
  const step = (end - start) / SHORT_CODE_GRID;
  const count = Math.round(reach / step);
  let best = matchCode(running, code, start, end);
  for (let early = -Math.ceil(count / 2); early <= count; early++) {
    for (let late = -Math.ceil(count / 2); late <= count; late++) {
      if (early !== 0 || late !== 0)
        best = better(best, matchCode(running, code, start + early * step, end - late * step));
    }
  }
  return best;
}

/** Slides the code along, then closes in on its edges. */
function align(rough: Match, reach: number): Match {
  const { code } = rough;
  const chip = (rough.end - rough.start) / Math.max(8, code.steps);
  let best = rough;
  for (let shift = chip / 2; shift <= reach; shift += chip / 2) {
    best = better(best, matchCode(running, code, rough.start + shift, rough.end + shift));
    best = better(best, matchCode(running, code, rough.start - shift, rough.end - shift));
  }
  for (const step of [chip, chip / 2, chip / 4, chip / 8]) {
    const { start, end } = best;
    for (const early of [-step, 0, step]) {
      for (const late of [-step, 0, step]) best = better(best, matchCode(running, code, start + early, end + late));
    }
  }
  // A whole chip early or late, on another carrier, it matches almost as well, which only now can be judged.
  const { start, end } = best;
  for (const chips of [-2, -1, 1, 2]) {
    const shift = (chips * (end - start)) / code.steps;
    best = better(best, matchCode(running, code, start + shift, end + shift));
  }
  return best;
}

/** The codes that match best within a scope, once `base`, a carrier or another layer, is taken out. */
export function matchCodes(samples: Iq, given: Scope, codes: readonly Code[], base: Candidate): Match[] {
  const length = given.end - given.start;
  const scope = { ...given, reach: Math.min(given.reach, length / 4) };
  const margin = 2 * scope.reach + length / 4;
  running.demodulate(samples, base, scope.start - margin, scope.end + margin);
  const surveyed = codes
    .filter(({ steps }) => steps <= length)
    .map((code) => (sweptCycles(code.part) <= SHORT_CODE ? surveyShort(code, scope) : survey(code, scope)));
  const aligned = shortlist(surveyed, AFTER_SURVEY).map((match) => align(match, scope.reach));
  if (aligned.length === 0) return [];

  // Siblings share their edges, so all are tried again at the best one's.
  const { start, end } = aligned.reduce(better);
  const again = surveyed.map(({ code }) =>
    aligned.filter((match) => match.code === code).reduce(better, matchCode(running, code, start, end)),
  );
  return shortlist(again, AFTER_ALIGNING);
}

export function searchCodes(samples: Iq, scope: Scope, codes: readonly Code[]): Fit[] {
  return matchCodes(samples, scope, codes, carrier(scope.center)).map(({ code, start, end, offset }) => {
    const candidate = between([{ ...code.part, cf: scope.center + offset }], start, end);
    return refine(samples, candidate, candidate.pw / Math.max(8, code.steps) / 3);
  });
}
