/** One sentence for a whole train, more precise than any of its pulses. */
import type { ScalarName } from '../../../grammar/parameters.js';
import type { Pulse } from '../../compiler/pulse.js';
import { medianOf, spreadOf, sumOf } from '../../dsp/statistics.js';
import type { MeasuredPart, PulseReport } from '../report.js';

export interface Sharpened extends Pulse {
  readonly parts: readonly MeasuredPart[];
  readonly pwSigma: number;
}

type Estimate = readonly [value: number, sigma: number];

/** A value this many deviations from the median is left out. */
const OUTLIER_SIGMAS = 4;
const DIGITS = { least: 2, most: 11 } as const;

/** The value with only the digits that its deviation supports. */
export function supported(value: number, sigma: number): number {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(sigma)) + 1;
  return Number(value.toPrecision(Math.max(DIGITS.least, Math.min(DIGITS.most, digits || 0))));
}

/** A weighted mean without outliers. Its deviation is the larger of what the estimates claim and what they show. */
function combined(estimates: readonly Estimate[]): Estimate {
  const values = estimates.map(([value]) => value);
  const [middle, spread] = [medianOf(values), spreadOf(values)];
  const usualSigma = medianOf(estimates.map(([, sigma]) => sigma));
  const kept = estimates.filter(([value]) => Math.abs(value - middle) <= OUTLIER_SIGMAS * Math.max(spread, usualSigma));
  const weights = kept.map(([, sigma]) => (usualSigma > 0 ? (usualSigma / Math.max(sigma, usualSigma)) ** 2 : 1));
  const mean = middle + sumOf(kept.map(([value], index) => weights[index] * (value - middle))) / sumOf(weights);
  const sigma = Math.max(usualSigma, spread) / Math.sqrt(sumOf(weights));
  // Pulses that all measure the same already have the digits that they support.
  return [spread === 0 ? middle : supported(mean, sigma), Number(sigma.toPrecision(2))];
}

/** The pulses have one form. With `carrierHz`, they hop about that carrier, and each is moved to it first. */
export function sharpen(pulses: readonly PulseReport[], carrierHz?: number): Sharpened {
  const parts = pulses[0].parts.map((first, index) => {
    const names = Object.keys(first.sigma) as ScalarName[];
    const estimates = names.map((name) =>
      combined(
        pulses.map(({ parts: own }): Estimate => {
          const value = own[index][name] ?? 0;
          const sigma = own[index].sigma[name] ?? 0;
          if (name === 'cf' && carrierHz !== undefined) return [supported(value - own[0].cf + carrierHz, sigma), sigma];
          return [name === 'phase' ? value - 360 * Math.round((value - (first.phase ?? 0)) / 360) : value, sigma];
        }),
      ),
    );
    const named = (which: 0 | 1) => Object.fromEntries(names.map((name, at) => [name, estimates[at][which]]));
    return { ...first, ...named(0), sigma: named(1) };
  });
  const [pw, pwSigma] = combined(pulses.map((pulse) => [pulse.pw, pulse.pwSigma]));
  return { parts, pw, pwSigma };
}
