/** The extremes of a train's timing. */
import { type Bounds, boundsOf, unionOf } from './bounds.js';
import type { Repetition, Signal, Train } from './program.js';

/** The bounds of each gap in a stagger cycle, jitter aside. */
function gapsOf({ kind, values }: Repetition): Bounds[] {
  return values
    .map((value) => boundsOf(value))
    .map(([low, high]) => (kind === 'pri' ? [low, high] : [1 / high, 1 / low]));
}

function mostJitter({ jitter = 0 }: Repetition): number {
  return boundsOf(jitter)[1];
}

export function shortestGapS(repetition: Repetition): number {
  return unionOf(gapsOf(repetition))[0] * (1 - mostJitter(repetition));
}

export function meanGapsS(repetition: Repetition): Bounds {
  const gaps = gapsOf(repetition);
  const meanAt = (end: 0 | 1): number => gaps.reduce((sum, gap) => sum + gap[end], 0) / gaps.length;
  return [meanAt(0), meanAt(1)];
}

function longestRunS(repetition: Repetition, gapCount: number): number {
  const gaps = gapsOf(repetition);
  const times = (index: number): number => Math.ceil((gapCount - index) / gaps.length);
  return gaps.reduce((sum, [, high], index) => sum + high * times(index), 0) * (1 + mostJitter(repetition));
}

/** An endless train counts as one stagger cycle. */
export function mostPulsesInBurst({ repetition, size }: Train): number {
  const cycle = repetition.stagger ? boundsOf(repetition.stagger.count)[1] : repetition.values.length;
  if (!size) return cycle;
  const [, most] = boundsOf(size.value);
  if (size.kind === 'dwell') return Math.ceil(most / shortestGapS(repetition));
  return size.kind === 'cycles' ? most * cycle : most;
}

/** From the start of a burst's first pulse to the start of its last, and to the end of the last one's interval. */
function longestBurstS(train: Train): { readonly lastStart: number; readonly whole: number } {
  const { repetition, size } = train;
  const pulses = mostPulsesInBurst(train);
  const [lastStart, whole] = [longestRunS(repetition, pulses - 1), longestRunS(repetition, pulses)];
  if (size?.kind !== 'dwell') return { lastStart, whole };
  const [, dwell] = boundsOf(size.value);
  const longestGap = unionOf(gapsOf(repetition))[1] * (1 + mostJitter(repetition));
  return { lastStart: Math.min(lastStart, dwell), whole: Math.min(whole, dwell + longestGap) };
}

/** From a burst's start to the end of its last pulse. */
export function longestBurstSpanS(train: Train, longestPulseS: number): number {
  return longestBurstS(train).lastStart + longestPulseS;
}

/** From the signal's start to the end of its last pulse. Infinite for an endless train that nothing stops. */
export function longestSignalS({ pulse, train, for: stop = Infinity }: Signal): number {
  const [, pulseS] = boundsOf(pulse.pw);
  if (!train) return pulseS;
  const stopS = boundsOf(stop)[1] + pulseS;
  if (!train.size) return stopS;
  const burstS = longestBurstSpanS(train, pulseS);
  if (!train.bursts) return Math.min(stopS, burstS);
  const { count, spacing } = train.bursts;
  const [, spacingS] = boundsOf(spacing.value);
  const periodS = spacing.kind === 'gap' ? longestBurstS(train).whole + spacingS : spacingS;
  return Math.min(stopS, spacing.kind === 'span' ? spacingS : (boundsOf(count)[1] - 1) * periodS + burstS);
}
