/** When a train's pulses start, and what agility and the antenna do to each. */

import { InputError } from '../compiler/errors.js';
import type { Agility, Distribution, Range, Repetition, Scan, Signal, Train } from '../compiler/program.js';
import { dbToAmplitude } from '../dsp/arithmetic.js';
import { sinc } from '../dsp/filter.js';
import type { Random } from '../dsp/random.js';
import { drawPulseWidth } from './draw-pulse.js';
import { type Draws, drawFrom, tidy } from './draws.js';

/** One pulse's place. Times are from the train's start. */
export interface Slot {
  readonly index: number;
  readonly burst: number;
  readonly startS: number;
  readonly widthS: number;
  /** When the pulse's interval ends, with its burst's share of silence if it is the last of one. */
  readonly untilS: number;
}

/** A pulse due at the very end of a dwell, give or take rounding, is outside it. */
const TIME_SLACK = 1e-12;
const MAX_STAGGER_TRIES = 100_000;
/** sinc² falls to a half at ±0.443. */
const SINC_HALF_POWER_WIDTH = 0.88589;

/** A running sum that keeps its rounding error (Kahan), so that the millionth pulse still starts on its sample. */
class Clock {
  nowS = 0;
  private errorS = 0;

  advance(seconds: number): void {
    const step = seconds - this.errorS;
    const next = this.nowS + step;
    this.errorS = next - this.nowS - step;
    this.nowS = next;
  }
}

/** Rising values of a range whose differences lie within `apart`. */
function spacedValues(range: Range, count: number, apart: readonly [number, number], random: Random): number[] {
  const { step } = range;
  const between = (low: number, high: number): number =>
    step ? step * random.integer(Math.round(low / step), Math.floor(high / step + 1e-6)) : random.uniform(low, high);
  const least = step ? step * Math.max(1, Math.ceil(apart[0] / step - 1e-6)) : apart[0];
  const offsets = [0];
  let spare = range.high - range.low - (count - 1) * least;
  while (offsets.length < count) {
    const difference = between(least, Math.min(apart[1], least + spare));
    spare -= difference - least;
    offsets.push(offsets[offsets.length - 1] + difference);
  }
  const lowest = range.low + between(0, spare);
  return offsets.map((offset) => tidy(lowest + offset));
}

function drawStagger(source: Distribution, stagger: NonNullable<Repetition['stagger']>, draws: Draws): number[] {
  const count = draws.value('stagger', stagger.count);
  const random = draws.streamPer('stagger values', typeof source === 'number' ? undefined : source.per && 'burst');
  if (stagger.apart && typeof source !== 'number' && source.kind === 'range') {
    return random.shuffled(spacedValues(source, count, stagger.apart, random));
  }
  const [least, most] = stagger.apart ?? [0, Infinity];
  const isSpaced = (difference: number): boolean => tidy(difference) >= least && tidy(difference) <= most;
  const chosen = new Set<number>();
  for (let tries = 0; tries < MAX_STAGGER_TRIES; tries++) {
    chosen.add(drawFrom(source, random));
    if (chosen.size < count) continue;
    const rising = [...chosen].sort((a, b) => a - b);
    if (rising.slice(1).every((value, index) => isSpaced(value - rising[index]))) return [...chosen];
    chosen.clear();
  }
  throw new InputError(`could not draw ${count} stagger values that are far enough apart; give a range to draw from`);
}

/** The stated or drawn values of a burst's stagger cycle, as intervals or rates. */
function cycleOf({ values, stagger }: Repetition, draws: Draws): readonly Distribution[] {
  return stagger ? drawStagger(values[0], stagger, draws) : values;
}

function intervalS({ kind }: Repetition, cycle: readonly Distribution[], position: number, draws: Draws): number {
  const value = draws.value(`${kind}${position}`, cycle[position]);
  return kind === 'pri' ? value : 1 / value;
}

/** The first stagger cycle in seconds, before any jitter. */
export function firstIntervalsS({ repetition }: Train, draws: Draws): number[] {
  const cycle = cycleOf(repetition, draws);
  return cycle.map((_, position) => intervalS(repetition, cycle, position, draws.atPulse(position, 0)));
}

/** The slots of one burst, timed from its own start. */
function* burstSlots(
  signal: Signal,
  train: Train,
  trainDraws: Draws,
  firstIndex: number,
  burst: number,
): Generator<Slot> {
  const { repetition, size } = train;
  const burstDraws = trainDraws.atPulse(firstIndex, burst);
  const cycle = cycleOf(repetition, burstDraws);
  const jitter = burstDraws.value('jitter', repetition.jitter ?? 0);
  const jitterRandom = burstDraws.stream('jitter', burst + 1);
  const amount = size ? burstDraws.value(size.kind, size.value) : Infinity;
  const count = size?.kind === 'dwell' ? Infinity : amount * (size?.kind === 'cycles' ? cycle.length : 1);
  const dwellS = size?.kind === 'dwell' ? amount * (1 - TIME_SLACK) : Infinity;
  const clock = new Clock();
  for (let position = 0; position < count && clock.nowS < dwellS; position++) {
    const index = firstIndex + position;
    const draws = trainDraws.atPulse(index, burst);
    const startS = clock.nowS;
    const stretch = jitter === 0 ? 1 : jitterRandom.uniform(1 - jitter, 1 + jitter);
    clock.advance(stretch * intervalS(repetition, cycle, position % cycle.length, draws));
    yield { index, burst, startS, widthS: drawPulseWidth(signal.pulse, draws), untilS: clock.nowS };
  }
}

/** When the last pulse ends. */
export function endOf(slots: Iterable<Slot>): number {
  let endS = 0;
  for (const { startS, widthS } of slots) endS = startS + widthS;
  return endS;
}

/** Each pulse's slot in turn, without end for a train that has no size. */
export function* slotsOf(signal: Signal, draws: Draws): Generator<Slot> {
  const { train } = signal;
  if (!train) {
    const widthS = drawPulseWidth(signal.pulse, draws);
    yield { index: 0, burst: 0, startS: 0, widthS, untilS: widthS };
    return;
  }
  if (!train.bursts) return yield* burstSlots(signal, train, draws, 0, 0);

  const { kind, value } = train.bursts.spacing;
  const count = draws.value('bursts', train.bursts.count);
  const clock = new Clock();
  let firstIndex = 0;
  for (let burst = 0; burst < count; burst++) {
    const slots = (): Generator<Slot> => burstSlots(signal, train, draws, firstIndex, burst);
    const spacingS = draws.atPulse(firstIndex, burst).value(kind, value);
    const spareS = kind === 'span' ? Math.max(0, spacingS / count - endOf(slots())) : 0;
    const burstStartS = clock.nowS + draws.stream('burst start', burst).uniform(0, spareS);
    let held: Slot | undefined;
    for (const slot of slots()) {
      if (held) yield { ...held, startS: burstStartS + held.startS, untilS: burstStartS + held.untilS };
      held = slot;
    }
    if (!held) continue;
    clock.advance({ interval: spacingS, gap: held.untilS + spacingS, span: spacingS / count }[kind]);
    yield { ...held, startS: burstStartS + held.startS, untilS: clock.nowS };
    firstIndex = held.index + 1;
  }
}

export function agilityShiftHz({ offsets, per }: Agility, slot: Slot, draws: Draws): number {
  const turn = per === 'pulse' ? slot.index : slot.burst;
  return drawFrom(offsets[turn % offsets.length], draws.stream('agility', turn));
}

/** The antenna's one-way gain in amplitude, relative to boresight, `timeS` after the train's start. */
export function scanGain(scan: Scan, timeS: number, draws: Draws): number {
  const turns = draws.value('bearing', scan.bearing) / 360 - timeS / draws.value('scan', scan.period);
  const offBoresightDeg = 360 * (turns - Math.round(turns));
  const beam = sinc((SINC_HALF_POWER_WIDTH * offBoresightDeg) / draws.value('beamwidth', scan.beamwidth));
  return Math.max(Math.abs(beam), dbToAmplitude(draws.value('scan_floor', scan.floor)));
}
