/** The train that a signal's settings describe, if its pulses and bursts can never overlap. */
import { listed, replacement } from '../../../grammar/diagnostic.js';
import { SETTINGS, type SettingName } from '../../../grammar/settings.js';
import { boundsOf } from '../bounds.js';
import { LIMITS } from '../limits.js';
import { showQuantity } from '../print-number.js';
import type { Bursts, Distribution, Repetition, Scan, Train } from '../program.js';
import { longestBurstSpanS, mostPulsesInBurst, shortestGapS } from '../train-bounds.js';
import { ROUNDING_SLACK } from '../validity.js';
import type { Context } from './numbers.js';
import { type Entry, rivalsOf, type Settings, settingOf } from './settings.js';

/** A setting means nothing without one of the rivals of this other. Every other train setting needs a `pri`. */
const NEEDS: Partial<Record<SettingName, SettingName>> = {
  apart: 'stagger',
  bursts: 'pulses',
  burst_interval: 'bursts',
  burst_gap: 'bursts',
  burst_span: 'bursts',
  beamwidth: 'scan',
  scan_floor: 'scan',
  bearing: 'scan',
  phase_noise_bw: 'phase_noise',
};

const showTime = (seconds: number): string => showQuantity(seconds, 'time');

function stated<Name extends SettingName>(settings: Settings, ...names: Name[]): (Entry & { name: Name }) | undefined {
  const name = names.find((candidate) => settings[candidate]);
  return name && { ...(settings[name] as Entry), name };
}

function checkNeeds(settings: Settings, { reporter }: Context): void {
  for (const name of Object.keys(settings) as SettingName[]) {
    const needed = NEEDS[name] ?? (SETTINGS[name].group === 'train' ? 'pri' : undefined);
    if (!needed || stated(settings, ...rivalsOf(needed))) continue;
    const { span, node, values } = settings[name] as Entry;
    if (name === 'pulses' && values[0] === 1) continue;
    const added = `${needed} ${SETTINGS[needed].example}`;
    const fixes = node && [replacement({ start: node.start, end: node.start }, `${added} `, `Add "${added}"`)];
    reporter.error(span, `${name} needs ${listed(rivalsOf(needed))}`, { fixes });
  }
}

function readStagger(settings: Settings, interval: Entry, { reporter }: Context): Repetition['stagger'] {
  if (!settings.stagger) return undefined;
  const { span, values } = settings.stagger;
  const [count] = values;
  const [range] = interval.values;
  const { name, quantity } = interval.domain;
  if (interval.values.length > 1 || typeof range === 'number' || range.kind !== 'range') {
    const hint = `To stagger among known values, list them: ${name} 1000 1200 1400.`;
    return reporter.error(span, `stagger draws its values from one range of ${name}`, { hint });
  }
  const { apart } = settings;
  if (apart && apart.domain.quantity !== quantity)
    return reporter.error(apart.span, `apart must be a ${quantity}, as ${name} is`);
  const [least, most] = apart ? boundsOf(apart.values[0]) : [0, Infinity];
  const gap = range.step ? Math.max(1, Math.ceil(least / range.step - 1e-9)) * range.step : least;
  const [, mostValues] = boundsOf(count);
  if (gap > most * (1 + 1e-9) || (mostValues - 1) * gap > (range.high - range.low) * (1 + 1e-9)) {
    return reporter.error(apart?.span ?? span, `the range of ${name} cannot hold ${mostValues} values so far apart`);
  }
  return apart ? { count, apart: [least, most] } : { count };
}

function readBursts(settings: Settings): Bursts | undefined {
  const spacing = stated(settings, 'burst_interval', 'burst_gap', 'burst_span');
  const kinds = { burst_interval: 'interval', burst_gap: 'gap', burst_span: 'span' } as const;
  const [kind, value] = spacing ? [kinds[spacing.name], spacing.values[0]] : [kinds.burst_gap, 0];
  return settings.bursts && { count: settings.bursts.values[0], spacing: { kind, value } };
}

function readScan(settings: Settings): Scan | undefined {
  if (!settings.scan) return undefined;
  const names = ['scan', 'beamwidth', 'scan_floor', 'bearing'] as const;
  const [period, beamwidth, floor, bearing] = names.map((name) => settingOf(settings, name) as Distribution);
  return { period, beamwidth, floor, bearing };
}

function checkTiming(train: Train, settings: Settings, interval: Entry, { reporter }: Context): void {
  const [, pulseS] = boundsOf(settingOf(settings, 'pw') as Distribution);
  const gapS = shortestGapS(train.repetition);
  if (pulseS > gapS * (1 + ROUNDING_SLACK)) {
    const jitter = settings.jitter ? ', with its jitter,' : '';
    const labels = settings.pw?.node && [
      { start: settings.pw.span.start, end: settings.pw.span.end, text: 'the width' },
    ];
    const message = `pulses would overlap: the interval${jitter} can be ${showTime(gapS)}, and a pulse ${showTime(pulseS)}`;
    reporter.error(interval.span, message, { labels, hint: 'A bare pri is in µs, and a bare prf in Hz.' });
    return;
  }
  const [, bursts] = boundsOf(train.bursts?.count ?? 1);
  if (mostPulsesInBurst(train) * bursts > LIMITS.pulses) {
    reporter.error(interval.span, `a train holds at most ${LIMITS.pulses.toExponential()} pulses`.replace('e+', 'e'));
  }
  const spacing = stated(settings, 'burst_interval', 'burst_span');
  if (!spacing) return;
  const roomS = boundsOf(spacing.values[0])[0] / (spacing.name === 'burst_span' ? bursts : 1);
  const burstS = longestBurstSpanS(train, pulseS);
  if (burstS <= roomS * (1 + ROUNDING_SLACK)) return;
  reporter.error(
    spacing.span,
    `bursts would overlap: one can last ${showTime(burstS)}, and has only ${showTime(roomS)}`,
  );
}

/** Undefined for a single pulse. */
export function readTrain(settings: Settings, context: Context): Train | undefined {
  checkNeeds(settings, context);
  if (!settings.pri && !settings.prf) return undefined;
  const interval = stated(settings, 'pri', 'prf') as Entry & { name: Repetition['kind'] };
  const size = stated(settings, 'pulses', 'cycles', 'dwell');
  const { agility, jitter } = settings;
  const [stagger, bursts, scan] = [readStagger(settings, interval, context), readBursts(settings), readScan(settings)];
  const train: Train = {
    repetition: {
      kind: interval.name,
      values: interval.values,
      ...(stagger && { stagger }),
      ...(jitter && { jitter: jitter.values[0] }),
    },
    ...(size && { size: { kind: size.name, value: size.values[0] } }),
    ...(bursts && { bursts }),
    ...(agility && { agility: { offsets: agility.values, per: agility.per ?? 'pulse' } }),
    ...(scan && { scan }),
  };
  checkTiming(train, settings, interval, context);
  return train;
}
