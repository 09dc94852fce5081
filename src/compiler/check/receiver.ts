/** The receiver of a block: as stated, or tuned to fit. Nothing may alias, and no chip may be shorter than a sample. */
import type { ExtentHz } from '../../../grammar/catalogue.js';
import { type Fix, insertion, replacement, type Span } from '../../../grammar/diagnostic.js';
import { bandOfSignal, boundsOf, mostSlotsOf, unionOf } from '../bounds.js';
import { printQuantity, showQuantity } from '../print-number.js';
import type { Tuning } from '../program.js';
import { holdsBand, middleOf, rateThatHolds, roundUp, tuneToFit } from '../tuning.js';
import { ROUNDING_SLACK } from '../validity.js';
import { bandOfInterferer, type PendingInterferer } from './interferers.js';
import type { Context } from './numbers.js';
import { fixedOf, type Settings } from './settings.js';
import type { Placed } from './signals.js';

/** What the caller states, which overrides what the file does. */
export interface Retuning {
  readonly sampleRateHz?: number;
  readonly centerHz?: number;
  /** The caller will leave out whatever misses the band. */
  readonly allowOutOfBand?: boolean;
}

export interface Reception {
  readonly settings: Settings;
  readonly signals: readonly Placed[];
  readonly interferers: readonly PendingInterferer[];
  readonly heading: Heading;
}

/** What is known of a block or sentence from outside it. */
export interface Heading {
  readonly name?: string;
  readonly span: Span;
  readonly retuning: Retuning;
  /** Where a fix can add a setting, with the space that goes before it. */
  readonly insertAt: number;
  /** A waveform that another block uses will be sampled at that block's rate, so the default one need not suit it. */
  readonly isUsed?: boolean;
}

const showHz = (hertz: number): string => showQuantity(hertz, 'frequency', 9);

function showBand([low, high]: ExtentHz): string {
  return low === high ? showHz(low) : `${showHz(low)} to ${showHz(high)}`;
}

function leastRateOf({ signal: { pulse } }: Placed): number {
  return mostSlotsOf(pulse) / boundsOf(pulse.pw)[0];
}

/** None where the caller has overridden the setting, since an edit would change nothing. */
function fixesSetting(name: 'fs' | 'center', hertz: number, { settings, heading }: Reception): Fix[] {
  const { retuning, insertAt } = heading;
  if ((name === 'fs' ? retuning.sampleRateHz : retuning.centerHz) !== undefined) return [];
  const text = `${name} ${printQuantity(hertz, 'frequency')}`;
  const node = settings[name]?.node;
  return [node ? replacement(node, text) : insertion(insertAt, ` ${text}`)];
}

function checkRate(reception: Reception, { sampleRateHz }: Tuning, { reporter }: Context): void {
  for (const placed of reception.signals) {
    const leastHz = leastRateOf(placed);
    if (sampleRateHz >= leastHz * (1 - ROUNDING_SLACK)) continue;
    const enough = roundUp(
      reception.signals.reduce((most, other) => Math.max(most, leastRateOf(other)), 0),
      3,
    );
    const what = mostSlotsOf(placed.signal.pulse) === 1 ? 'a pulse' : 'a chip';
    const [chip, sample] = [leastHz, sampleRateHz].map((rate) => showQuantity(1 / rate, 'time', 4));
    reporter.error(
      placed.span,
      `${what} of ${chip} is shorter than a sample, which is ${sample} at fs ${showHz(sampleRateHz)}`,
      {
        hint: `It needs a longer pw, or fs ${printQuantity(enough, 'frequency')}. A bare time is in µs.`,
        fixes: fixesSetting('fs', enough, reception),
      },
    );
    return;
  }
}

function checkBands(reception: Reception, bands: readonly ExtentHz[], tuning: Tuning, { reporter }: Context): void {
  const whole = unionOf(bands);
  if (holdsBand(tuning, whole)) return;
  const { sampleRateHz, centerHz } = tuning;
  const rate = rateThatHolds(whole, centerHz);
  const center = middleOf(whole);
  const canMove = holdsBand({ ...tuning, centerHz: center }, whole);
  const orMove = canMove ? `, and so would center ${printQuantity(center, 'frequency')}` : '';
  const hint = `fs ${printQuantity(rate, 'frequency')} would hold it${orMove}.`;
  const fixes = [...fixesSetting('fs', rate, reception), ...(canMove ? fixesSetting('center', center, reception) : [])];
  const sampled = showBand([centerHz - sampleRateHz / 2, centerHz + sampleRateHz / 2]);
  const sources = [...reception.signals, ...reception.interferers];
  for (const [index, band] of bands.entries()) {
    if (holdsBand(tuning, band)) continue;
    const message = `this would alias: it reaches ${band[0] === band[1] ? '' : 'from '}${showBand(band)}, and the sampled band is ${sampled}`;
    reporter.error(sources[index].span, message, { hint, fixes });
  }
}

export function readReceiver(reception: Reception, context: Context): Tuning {
  const { settings, signals, interferers, heading } = reception;
  const { retuning, isUsed } = heading;
  const signalBands = signals.map((placed) => bandOfSignal(placed.signal, placed.settings.offset?.values[0]));
  const bandsAt = (centerHz: number) => [
    ...signalBands,
    ...interferers.map((other) => bandOfInterferer(other, centerHz)),
  ];
  const isStated = [settings.fs, settings.center, retuning.sampleRateHz, retuning.centerHz].some(
    (one) => one !== undefined,
  );
  let tuning: Tuning;
  if (isStated) {
    const sampleRateHz = retuning.sampleRateHz ?? (fixedOf(settings, 'fs') as number);
    const centerHz = retuning.centerHz ?? (fixedOf(settings, 'center') as number);
    tuning = { sampleRateHz, centerHz, tunedToFit: false, stated: true };
    if (!retuning.allowOutOfBand) checkBands(reception, bandsAt(centerHz), tuning, context);
  } else {
    const fixed = interferers.filter(({ cf }) => cf !== undefined).map((other) => bandOfInterferer(other, 0));
    const bands = [...signalBands, ...fixed];
    tuning = tuneToFit(bands.length ? unionOf(bands) : [0, 0], isUsed ? leastRateOf(signals[0]) : 0);
  }
  checkRate(reception, tuning, context);
  return tuning;
}
