/** Settles a definition as a waveform, dataset or scene: its signals, its receiver, and whether everything fits. */
import { insertion, replacement } from '../../../grammar/diagnostic.js';
import { boundsOf, type Draft } from '../bounds.js';
import { LIMITS } from '../limits.js';
import { showQuantity } from '../print-number.js';
import type { Dataset, Scene, Signal, Waveform } from '../program.js';
import { longestSignalS } from '../train-bounds.js';
import { roundUp } from '../tuning.js';
import { ROUNDING_SLACK } from '../validity.js';
import type { Definition } from './definitions.js';
import { settleInterferer } from './interferers.js';
import type { Context } from './numbers.js';
import { type Heading, readReceiver } from './receiver.js';
import { fixedOf, overlay } from './settings.js';
import { frontEndOf, type Placed, placeSignal } from './signals.js';

/** An example of no stated length is this much longer than its longest signal, as in the Sig2text datasets. */
const DEFAULT_MARGIN = 1.2;
/** For an emitter that states none, in a scene that has noise. */
const DEFAULT_SNR_DB = 20;

function seedOf({ settings }: Definition): { seed?: number } {
  return settings.seed ? { seed: fixedOf(settings, 'seed') } : {};
}

export function settleWaveform(definition: Definition, heading: Heading, context: Context): Waveform {
  const { name } = heading;
  const { settings, emissions } = definition;
  const placed = placeSignal(emissions[0], {}, context, name);
  const receiver = readReceiver({ heading, settings, signals: [placed], interferers: [] }, context);
  const waveform: Draft<Waveform> = {
    kind: 'waveform',
    signal: placed.signal,
    receiver,
    frontEnd: frontEndOf(settings),
  };
  if (name !== undefined) waveform.name = name;
  return Object.assign(waveform, seedOf(definition));
}

function latestEndS(signal: Signal, lengthS = longestSignalS(signal)): number {
  return boundsOf(signal.at ?? 0)[1] + lengthS;
}

/** An endless train needs room for one pulse. */
function samplesNeeded({ signal }: Placed, sampleRateHz: number): number {
  const lengthS = signal.train && !signal.train.size ? boundsOf(signal.pulse.pw)[1] : longestSignalS(signal);
  return Math.ceil(latestEndS(signal, lengthS) * sampleRateHz * (1 - ROUNDING_SLACK));
}

function readLength(
  { settings, isPartial }: Definition,
  signals: readonly Placed[],
  sampleRateHz: number,
  heading: Heading,
  { reporter }: Context,
) {
  const needs = signals.map((placed) => samplesNeeded(placed, sampleRateHz));
  const most = needs.reduce((a, b) => Math.max(a, b), 0);
  const length = fixedOf(settings, 'length');
  if (length === undefined) {
    if (isPartial) return undefined;
    const ample = Math.ceil(most * DEFAULT_MARGIN * (1 - ROUNDING_SLACK));
    if (ample > LIMITS.samplesPerExample) {
      return reporter.error(
        heading.span,
        `an example would be ${ample} samples, and the limit is ${LIMITS.samplesPerExample}`,
      );
    }
    if (signals.length > 0 && signals.every(({ signal }) => Number.isFinite(longestSignalS(signal)))) return ample;
    const fixes = [insertion(heading.insertAt, ` length ${roundUp(Math.max(ample, 1000), 2)}`)];
    return reporter.error(heading.span, 'this dataset needs a length, since its signals do not set one', { fixes });
  }
  const node = settings.length?.node;
  for (const [index, { span, signal }] of signals.entries()) {
    if (needs[index] <= length) continue;
    const [lasts, holds] = [needs[index], length].map(
      (count) => `${count} samples (${showQuantity(count / sampleRateHz, 'time')})`,
    );
    reporter.error(
      span,
      `this ${signal.train ? 'train' : 'pulse'} can need ${lasts}, more than the length of ${holds}`,
      {
        labels: node && [{ start: node.start, end: node.end, text: 'the length of an example' }],
        fixes: node && most <= LIMITS.samplesPerExample ? [replacement(node, `length ${most}`)] : [],
      },
    );
  }
  return length;
}

export function settleDataset(definition: Definition, heading: Heading, context: Context): Dataset | undefined {
  const { settings, classes, splits } = definition;
  if (classes.length === 0 && !definition.isPartial) {
    return context.reporter.error(heading.span, 'a dataset needs a class', {
      hint: 'For example: class lfm { FM LFM cf 10..40 B 2..10 }',
    });
  }
  const placed = classes.map(({ emissions }) => emissions.map((emission) => placeSignal(emission, settings, context)));
  const signals = placed.flat();
  const interferers = [...definition.interferers, ...classes.flatMap((one) => one.interferers)];
  const receiver = readReceiver({ heading, settings, signals, interferers }, context);
  const length = readLength(definition, signals, receiver.sampleRateHz, heading, context);
  const settled = classes.map((one, index) => ({
    name: one.name,
    weight: one.weight,
    signals: placed[index].map(({ signal }) => signal),
    interferers: [...definition.interferers, ...one.interferers].map((other) =>
      settleInterferer(other, receiver.centerHz),
    ),
    frontEnd: frontEndOf(overlay(settings, one.settings)),
  }));
  for (const [index, one] of settled.entries()) {
    const unmeasured = one.interferers.length > 0 && placed[index].find(({ signal }) => signal.snr === undefined);
    if (unmeasured) context.reporter.error(unmeasured.span, 'beside an interferer, this needs an snr to set its level');
  }
  const [count, seed] = [fixedOf(settings, 'count') as number, fixedOf(settings, 'seed') ?? 0];
  if (length === undefined) return undefined;
  return { kind: 'dataset', name: heading.name ?? '', receiver, count, length, seed, classes: settled, splits };
}

function readDuration(
  { settings, isPartial }: Definition,
  signals: readonly Placed[],
  heading: Heading,
  { reporter }: Context,
) {
  const duration = fixedOf(settings, 'duration');
  if (duration === undefined) {
    if (isPartial) return undefined;
    const endS = signals.reduce((latest, { signal }) => Math.max(latest, latestEndS(signal)), 0);
    if (endS > 0 && Number.isFinite(endS)) return endS;
    const fixes = [insertion(heading.insertAt, ' duration 50ms')];
    return reporter.error(heading.span, 'this scene needs a duration, since its emitters do not set one', { fixes });
  }
  for (const { signal, settings: own, span } of signals) {
    if (boundsOf(signal.at ?? 0)[0] < duration) continue;
    reporter.warning(
      own.at?.span ?? span,
      `this starts after the scene has ended, at ${showQuantity(duration, 'time')}`,
    );
  }
  return duration;
}

export function settleScene(definition: Definition, heading: Heading, context: Context): Scene | undefined {
  const { settings, interferers } = definition;
  const placed = definition.emissions.map((emission) => placeSignal(emission, settings, context));
  const receiver = readReceiver({ heading, settings, signals: placed, interferers }, context);
  const duration = readDuration(definition, placed, heading, context);
  const hasNoise = interferers.length > 0 || placed.some(({ signal }) => signal.snr !== undefined);
  const signals = placed.map(({ signal, span }) => {
    if (!hasNoise || signal.snr !== undefined) return signal;
    const fixes = [insertion(span.end, ` snr ${DEFAULT_SNR_DB}dB`)];
    context.reporter.warning(span, `this scene has noise, so this emitter gets an snr of ${DEFAULT_SNR_DB} dB`, {
      fixes,
    });
    return { ...signal, snr: DEFAULT_SNR_DB };
  });
  if (duration === undefined) return undefined;
  return {
    kind: 'scene',
    name: heading.name ?? '',
    receiver,
    duration,
    ...seedOf(definition),
    signals,
    interferers: interferers.map((interferer) => settleInterferer(interferer, receiver.centerHz)),
    frontEnd: frontEndOf(settings),
  };
}
