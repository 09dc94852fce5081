/** Holds measured pulses against a spec's sentence. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { PARAMETERS } from '../../../grammar/parameters.js';
import type { Quantity } from '../../../grammar/units.js';
import { boundsOf } from '../../compiler/bounds.js';
import type { Distribution, Signal } from '../../compiler/program.js';
import type { Part } from '../../compiler/pulse.js';
import { medianOf } from '../../dsp/statistics.js';
import { type Answer, comparePulses } from '../scoring/compare.js';
import { isWhole, scalarNamesOf } from '../scoring/twins.js';
import { areEnough, type Check, showAllowed, showSpan, showValue, type Tolerances, uncertaintyOf } from './check.js';
import { nearestPulse } from './nearest.js';

export interface MeasuredPulse extends Answer {
  readonly pwSigma?: number;
}

/** One value of one pulse beside the nearest that the spec allows. */
interface Reading {
  readonly name: string;
  readonly quantity?: Quantity;
  readonly allowed: Distribution;
  readonly nearest: number;
  readonly error: number;
  /** Undefined if it is not judged. */
  readonly slack?: number;
}

/** An edge is known to a sample at best. */
const EDGE_SAMPLES = 1.5;
const CARRIER_DIGITS = 10;
const MOST_CODE_SHOWN = 16;

/** All that is discrete about a part. */
function showForm(part: Part): string {
  const integers = scalarNamesOf(part).filter(isWhole);
  const code = part.Code ?? [];
  const shown = code.length > MOST_CODE_SHOWN ? [...code.slice(0, MOST_CODE_SHOWN), `… (${code.length})`] : code;
  const sweep = part.sweep === modulationOf(part.type).sweep ? [] : [`sweep ${part.sweep}`];
  return [part.type, ...integers.map((name) => part[name]), ...shown, ...sweep].join(' ');
}

function readingsOf(signal: Signal, measured: MeasuredPulse, tolerances: Tolerances, sampleRateHz: number) {
  const nearest = nearestPulse(signal.pulse, measured);
  const { exact, twin, truth, values } = comparePulses(nearest, measured);
  const { rise = 0, fall = 0 } = signal.channel;
  // Slow edges shorten a pulse as it is measured, and its sweep with it.
  const edgesS = EDGE_SAMPLES / sampleRateHz + boundsOf(rise)[1] + boundsOf(fall)[1];
  const edgeShare = edgesS / nearest.pw;
  const widthSlack = tolerances.width * nearest.pw + edgesS + uncertaintyOf(measured.pwSigma, nearest.pw);
  const width = { name: 'pw', quantity: 'time', allowed: signal.pulse.pw, nearest: nearest.pw } as const;
  const offsetHz = values[0].error ?? 0;

  const readings = values.flatMap(({ name, part, truth: value, error, sigma }): Reading[] => {
    if (error === undefined || isWhole(name)) return [];
    const { kind } = PARAMETERS[name];
    const { type, B = 0 } = truth.parts[part];
    const options = twin
      ? []
      : signal.pulse.parts.flatMap((choice) => choice.options).filter((one) => one.type === type);
    const stated = options.length === 1 ? options[0][name] : undefined;
    const isRepeated = values.some((other) => other.name === name && other.part !== part);
    const reading = {
      name: isRepeated ? `${name} ${part + 1}` : name,
      quantity: kind === 'frequency' || kind === 'time' || kind === 'angle' ? kind : undefined,
      allowed: stated ?? value,
      nearest: value,
      error,
    };
    if (name !== 'cf') {
      const scale = name === 'phase' ? 360 : value;
      return [{ ...reading, slack: (tolerances.bandwidth + edgeShare) * scale + uncertaintyOf(sigma, scale) }];
    }
    const resolutionHz = 1 / nearest.pw + edgeShare * B + uncertaintyOf(sigma, sampleRateHz);
    // Later carriers are judged against the first, so that an offset of them all is counted once.
    if (part > 0) return [{ ...reading, error: error - offsetHz, slack: 2 * resolutionHz + tolerances.bandwidth * B }];
    return [
      { ...reading, slack: tolerances.carrierHz === undefined ? undefined : tolerances.carrierHz + resolutionHz },
    ];
  });
  return {
    forms: [nearest, measured].map(({ parts }) => parts.map(showForm).join(', ') || 'unknown'),
    exact,
    twin,
    readings: [{ ...width, error: measured.pw - nearest.pw, slack: widthSlack }, ...readings],
  };
}

function checkOf(readings: readonly Reading[]): Check {
  const [{ name, quantity, allowed, slack }] = readings;
  const digits = name.startsWith('cf') ? CARRIER_DIGITS : undefined;
  const measured = readings.map(({ nearest, error }) => nearest + error);
  const row = {
    name,
    expected: showAllowed(allowed, quantity, digits),
    measured: showSpan(measured, quantity, digits),
  };
  if (slack === undefined) return row;
  const tolerance = `±${showValue(medianOf(readings.map((reading) => reading.slack ?? 0)), quantity, 2)}`;
  return {
    ...row,
    tolerance,
    ok: areEnough(readings.map((reading) => Math.abs(reading.error) <= (reading.slack ?? 0))),
  };
}

/** The checks of one pulse, a train's sharpened pulse, or each of a set of pulses, and how far off the carrier is. */
export function checkPulses(
  signal: Signal,
  pulses: readonly MeasuredPulse[],
  tolerances: Tolerances,
  sampleRateHz: number,
): { checks: Check[]; carrierOffsetHz: number } {
  const all = pulses.map((pulse) => readingsOf(signal, pulse, tolerances, sampleRateHz));
  const ok = areEnough(all.map(({ exact }) => exact));
  const { forms, twin } = all.find(({ exact }) => exact === ok) ?? all[0];
  const byName = new Map<string, Reading[]>();
  for (const reading of all.flatMap(({ readings }) => readings)) {
    if (!byName.has(reading.name)) byName.set(reading.name, []);
    byName.get(reading.name)?.push(reading);
  }
  const carriers = byName.get('cf') ?? byName.get('cf 1') ?? [];
  return {
    checks: [
      { name: 'modulation', expected: forms[0], measured: forms[1] + (twin ? ' (a twin)' : ''), ok },
      ...[...byName.values()].map(checkOf),
    ],
    carrierOffsetHz: carriers.length > 0 ? medianOf(carriers.map(({ error }) => error)) : 0,
  };
}
