/** Whether a receiver holds a band, and which receiver would. */
import type { ExtentHz } from '../../grammar/catalogue.js';
import { SETTINGS } from '../../grammar/settings.js';
import type { Tuning } from './program.js';
import { ROUNDING_SLACK } from './validity.js';

export const DEFAULT_TUNING: Tuning = { sampleRateHz: SETTINGS.fs.default as number, centerHz: 0, tunedToFit: false };

/** A band that outgrows the default rate gets this much room, so that its skirts are kept too. */
const ROOM = 1.25;
/** A lone carrier is kept this far from the centre, where it would look like a DC spur. */
const CARRIER_OFFSET_HZ = 10e6;

export function holdsBand({ sampleRateHz, centerHz }: Tuning, [low, high]: ExtentHz): boolean {
  const reach = sampleRateHz / 2 + (sampleRateHz + Math.abs(centerHz)) * ROUNDING_SLACK;
  return centerHz - low <= reach && high - centerHz <= reach;
}

/** The least number of so many significant digits that is not below the value. */
export function roundUp(value: number, digits: number): number {
  const exponent = Math.floor(Math.log10(value)) - digits + 1;
  return Number(`${Math.ceil((value / 10 ** exponent) * (1 - ROUNDING_SLACK / 4))}e${exponent}`);
}

export function rateThatHolds([low, high]: ExtentHz, centerHz: number): number {
  return roundUp(2 * Math.max(centerHz - low, high - centerHz), 3);
}

export function middleOf([low, high]: ExtentHz): number {
  return Math.round((low + high) / 2);
}

/** The default receiver if it will do, or else one that is centred on the band, and faster if it has to be. */
export function tuneToFit(band: ExtentHz, leastRateHz = 0): Tuning {
  const isFastEnough = leastRateHz <= DEFAULT_TUNING.sampleRateHz * (1 + ROUNDING_SLACK);
  if (isFastEnough && holdsBand(DEFAULT_TUNING, band)) return DEFAULT_TUNING;
  const centerHz = middleOf(band) - (band[0] === band[1] ? CARRIER_OFFSET_HZ : 0);
  const moved = { ...DEFAULT_TUNING, centerHz, tunedToFit: true };
  if (isFastEnough && holdsBand(moved, band)) return moved;
  return { ...moved, sampleRateHz: roundUp(Math.max(leastRateHz, ROOM * (band[1] - band[0])), 2) };
}
