/** One signal of a spec beside the pulses that were found for it. */
import { boundsOf } from '../../compiler/bounds.js';
import type { Signal } from '../../compiler/program.js';
import { meanGapsS } from '../../compiler/train-bounds.js';
import type { Emitter } from '../emitters/emitters.js';
import type { FoundPulse } from '../parse.js';
import { type Check, failures, type Tolerances } from './check.js';
import { checkPulses } from './check-pulse.js';
import { checkTiming, type MeasuredTiming } from './check-train.js';

export interface Match {
  readonly name?: string;
  /** The sentence that was synthesised, in a round trip of one that does not vary. */
  readonly sent?: string;
  /** Null if nothing was found for it. */
  readonly parsed: string | null;
  readonly checks: readonly Check[];
  /** Measured less expected. */
  readonly carrierOffsetHz?: number;
}

export interface Verdict {
  readonly ok: boolean;
  readonly matches: readonly Match[];
  /** The sentences of the trains that were found beside those expected. */
  readonly others: readonly string[];
}

/** What a signal is held to. */
export interface Standard {
  readonly signal: Signal;
  readonly tolerances: Tolerances;
  readonly sampleRateHz: number;
  /** How long its train can run before something ends it. */
  readonly roomS?: number;
}

/** A gap this much longer than any interval lies between bursts. */
const BURST_GAP = 1.5;

/** Whether a part of a spec is drawn afresh for each pulse or burst, so that its pulses form no one train. */
export function varies(spec: unknown): boolean {
  return (
    typeof spec === 'object' &&
    spec !== null &&
    (('per' in spec && Boolean(spec.per)) || Object.values(spec).some(varies))
  );
}

export function nothingFor({ name }: Signal, measured = 'nothing'): Match {
  return { name, parsed: null, checks: [{ name: 'signal', expected: 'present', measured, ok: false }] };
}

function matchOf(standard: Standard, pulses: readonly (Emitter | FoundPulse)[], timing: MeasuredTiming): Match {
  const { signal, tolerances, sampleRateHz, roomS } = standard;
  const { checks, carrierOffsetHz } = checkPulses(signal, pulses, tolerances, sampleRateHz);
  const timingChecks = signal.train ? checkTiming(signal.train, timing, tolerances, roomS) : [];
  return { name: signal.name, parsed: pulses[0].text, checks: [...checks, ...timingChecks], carrierOffsetHz };
}

export function matchEmitter(standard: Standard, emitter: Emitter): Match {
  const { pri, priSigma, jitter, members, bursts } = emitter;
  return matchOf(standard, [emitter], {
    pri,
    priSigma,
    jitter,
    isCycle: true,
    pulses: members.length,
    bursts,
  });
}

/** Pulse by pulse, for a signal whose pulses or intervals differ from each other. They are in order of time. */
export function matchPulses(standard: Standard, pulses: readonly FoundPulse[]): Match {
  const { signal } = standard;
  if (pulses.length === 0) return nothingFor(signal);
  const repetition = signal.train?.repetition;
  const longestS = repetition
    ? meanGapsS(repetition)[1] * repetition.values.length * (1 + boundsOf(repetition.jitter ?? 0)[1])
    : 0;
  const gaps = pulses.slice(1).map(({ start }, index) => start - pulses[index].start);
  const pri = gaps.filter((gap) => gap < BURST_GAP * longestS);
  const priSigma = Math.SQRT2 * pulses[0].startSigma;
  return matchOf(standard, pulses, { pri, priSigma, jitter: 0, isCycle: false, pulses: pulses.length });
}

export function verdictOf(matches: readonly Match[], others: readonly Emitter[], mayHaveOthers: boolean): Verdict {
  const ok = matches.every(({ checks }) => failures(checks) === 0) && (mayHaveOthers || others.length === 0);
  return { ok, matches, others: others.map(({ text }) => text) };
}
