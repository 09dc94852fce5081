/** One row of the table of expected and measured. */
import type { Quantity } from '../../../grammar/units.js';
import { showQuantity } from '../../compiler/print-number.js';
import type { Distribution } from '../../compiler/program.js';
import { extremesOf } from '../../dsp/statistics.js';

export interface Check {
  readonly name: string;
  readonly expected: string;
  readonly measured: string;
  readonly tolerance?: string;
  /** Undefined for a row that is no part of the verdict. */
  readonly ok?: boolean;
}

/** Shares of the expected value, but for the carrier. The measurement's own uncertainty is allowed on top. */
export interface Tolerances {
  readonly width: number;
  readonly pri: number;
  readonly count: number;
  /** Also for the other values of a modulation: T, FH, deltaF, alpha and phase. */
  readonly bandwidth: number;
  /** Without one, the carrier's offset is reported but not judged. */
  readonly carrierHz?: number;
}

/** So many standard deviations of a measurement are allowed, up to this share of the value. */
const SIGMAS = 4;
const MOST_UNCERTAINTY = 0.2;
/** Of many measurements of one thing, as of pulses that each have their own width, so many must be right. */
const ENOUGH_SHARE = 0.9;

export function uncertaintyOf(sigma: number | undefined, value: number): number {
  return Math.min(SIGMAS * (sigma ?? 0), MOST_UNCERTAINTY * Math.abs(value));
}

export function areEnough(verdicts: readonly boolean[]): boolean {
  return verdicts.length > 0 && verdicts.filter(Boolean).length >= ENOUGH_SHARE * verdicts.length;
}

export function failures(checks: readonly Check[]): number {
  return checks.filter(({ ok }) => ok === false).length;
}

export function showValue(value: number, quantity: Quantity | undefined, digits = 6): string {
  return quantity ? showQuantity(value, quantity, digits) : String(Number(value.toPrecision(digits)));
}

export function showSpan(values: readonly number[], quantity?: Quantity, digits?: number): string {
  const ends = values.length > 0 ? extremesOf(values).map((value) => showValue(value, quantity, digits)) : ['none'];
  return [...new Set(ends)].join(' to ');
}

export function showAllowed(allowed: Distribution, quantity?: Quantity, digits?: number): string {
  if (typeof allowed === 'number') return showValue(allowed, quantity, digits);
  if (allowed.kind === 'choice')
    return allowed.options.map((option) => showAllowed(option, quantity, digits)).join(' or ');
  const end = (value: number, perHop?: boolean): string => showValue(value, quantity, digits) + (perHop ? '/N' : '');
  return `${end(allowed.low, allowed.lowPerHop)} to ${end(allowed.high, allowed.highPerHop)}`;
}
