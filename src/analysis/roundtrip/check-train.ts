/** Holds a measured train's timing against a spec's. */
import { type Bounds, boundsOf } from '../../compiler/bounds.js';
import type { Distribution, Repetition, Train } from '../../compiler/program.js';
import { meanOf } from '../../dsp/statistics.js';
import type { Bursts } from '../emitters/emitters.js';
import { areEnough, type Check, showAllowed, showSpan, showValue, type Tolerances, uncertaintyOf } from './check.js';
import { nearestValue } from './nearest.js';

export interface MeasuredTiming {
  /** One stagger cycle, or if `isCycle` is false, every interval that was seen within a burst. */
  readonly pri: readonly number[];
  readonly isCycle: boolean;
  readonly priSigma: number;
  readonly jitter: number;
  /** How many were seen. */
  readonly pulses: number;
  readonly bursts?: Bursts;
}

/** With fewer pulses, jitter may well seem to be half of what it is. */
const PULSES_TO_SEE_JITTER = 12;

function nearestGap({ kind }: Repetition, allowed: Distribution, gapS: number): number {
  return kind === 'pri' ? nearestValue(allowed, gapS) : 1 / nearestValue(allowed, 1 / gapS);
}

function checkIntervals(repetition: Repetition, timing: MeasuredTiming, tolerance: number): Check {
  const { kind, values, stagger, jitter = 0 } = repetition;
  const { pri, isCycle, priSigma, pulses } = timing;
  // Uniform jitter of ±j has a deviation of j/√3, and a cycle's intervals are each a mean of several.
  const averaged = Math.max(1, (pulses - 1) / pri.length);
  const jitterShare = boundsOf(jitter)[1] * (isCycle ? Math.min(1, 4 / Math.sqrt(3 * averaged)) : 1);
  const slackOf = (gapS: number): number => (tolerance + jitterShare) * gapS + uncertaintyOf(priSigma, gapS);
  const fits = (allowed: Distribution, gapS: number): boolean =>
    Math.abs(gapS - nearestGap(repetition, allowed, gapS)) <= slackOf(gapS);

  // The recording may start anywhere in the cycle, and a short one may not show all of it.
  const compared = Math.min(pulses - 1, pri.length * values.length);
  const followsCycle = (shift: number): boolean =>
    Array.from({ length: compared }).every((_, index) =>
      fits(values[(index + shift) % values.length], pri[index % pri.length]),
    );
  const isStaggeredRight = !stagger || nearestValue(stagger.count, pri.length) === pri.length;
  const ok = isCycle
    ? pri.length > 0 && isStaggeredRight && values.some((_, shift) => followsCycle(shift))
    : areEnough(pri.map((gapS) => values.some((allowed) => fits(allowed, gapS))));

  const quantity = kind === 'pri' ? 'time' : 'frequency';
  const inKind = pri.map((gapS) => (kind === 'pri' ? gapS : 1 / gapS));
  const expected = values.map((allowed) => showAllowed(allowed, quantity)).join(', ');
  return {
    name: kind,
    expected: stagger ? `${showAllowed(stagger.count)} of ${expected}` : expected,
    measured:
      isCycle && pri.length > 0
        ? inKind.map((value) => showValue(value, quantity)).join(', ')
        : showSpan(inKind, quantity),
    tolerance: pri.length > 0 ? `±${showValue((slackOf(pri[0]) / pri[0]) * inKind[0], quantity, 2)}` : undefined,
    ok,
  };
}

function checkJitter(
  { jitter: allowed = 0 }: Repetition,
  { jitter, pulses, isCycle }: MeasuredTiming,
  tolerance: number,
): Check[] {
  const [low, high] = boundsOf(allowed);
  if (!isCycle || (high === 0 && jitter === 0)) return [];
  const ok = jitter <= 1.5 * high + tolerance && (pulses < PULSES_TO_SEE_JITTER || jitter >= low / 2 - tolerance);
  return [{ name: 'jitter', expected: showAllowed(allowed, 'share'), measured: showValue(jitter, 'share'), ok }];
}

function burstSizes({ size, repetition }: Train, { pri }: MeasuredTiming): Bounds | undefined {
  if (!size) return undefined;
  const [low, high] = boundsOf(size.value);
  const cycle = repetition.stagger ? pri.length : repetition.values.length;
  if (size.kind === 'pulses') return [low, high];
  if (size.kind === 'cycles') return [low * cycle, high * cycle];
  // A dwell that is a whole number of intervals may hold one pulse more or less, by the least error in them.
  const meanS = meanOf(pri) || Infinity;
  return [Math.ceil((low / meanS) * (1 - 1e-4)), Math.ceil((high / meanS) * (1 + 1e-4))];
}

/** `roomS` is how long the train can run before its scene or its `for` ends it. */
function checkCount(train: Train, timing: MeasuredTiming, tolerance: number, roomS: number): Check[] {
  const sizes = burstSizes(train, timing);
  if (!sizes) return [];
  const [fewestBursts, mostBursts] = boundsOf(train.bursts?.count ?? 1);
  const fitting = train.bursts && roomS < Infinity ? 1 : Math.floor(roomS / meanOf(timing.pri)) || 1;
  const [low, high] = [Math.min(sizes[0] * fewestBursts, fitting), sizes[1] * mostBursts];
  const slack = Math.floor(tolerance * high);
  // A recording may hold a spec's one burst many times over.
  const repeats = train.bursts ? undefined : timing.bursts;
  const pulses = repeats?.pulses ?? timing.pulses;
  const measured = repeats ? `${pulses}, ${repeats.count} times` : String(pulses);
  return [
    {
      name: 'pulses',
      expected: showSpan([low, high]),
      measured,
      tolerance: `±${slack}`,
      ok: pulses >= low - slack && pulses <= high + slack,
    },
  ];
}

/** Bursts that start at random in a `span`, or that follow with no gap, have no spacing to judge. */
function checkSpacing({ bursts: stated }: Train, { bursts, pri, isCycle }: MeasuredTiming, tolerance: number): Check[] {
  if (!stated || !isCycle || boundsOf(stated.count)[0] < 2) return [];
  const { kind, value } = stated.spacing;
  if (kind === 'span' || boundsOf(value)[0] === 0) return [];
  const row = { name: `burst_${kind}`, expected: showAllowed(value, 'time') };
  if (!bursts) return [{ ...row, measured: 'one burst', ok: false }];
  const lengthS = bursts.pulses * meanOf(pri);
  const intervalS = bursts.interval ?? lengthS + (bursts.gap ?? 0);
  const measuredS = kind === 'interval' ? intervalS : intervalS - lengthS;
  const slackS = tolerance * intervalS;
  const ok = Math.abs(measuredS - nearestValue(value, measuredS)) <= slackS;
  return [{ ...row, measured: showValue(measuredS, 'time'), tolerance: `±${showValue(slackS, 'time', 2)}`, ok }];
}

export function checkTiming(train: Train, timing: MeasuredTiming, tolerances: Tolerances, roomS = Infinity): Check[] {
  const mayBeLone = timing.pri.length === 0 && train.size?.kind === 'pulses' && boundsOf(train.size.value)[0] === 1;
  return [
    ...(mayBeLone ? [] : [checkIntervals(train.repetition, timing, tolerances.pri)]),
    ...checkJitter(train.repetition, timing, tolerances.pri),
    ...checkCount(train, timing, tolerances.count, roomS),
    ...checkSpacing(train, timing, tolerances.pri),
  ];
}
