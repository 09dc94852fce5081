/** Parts and settings, put together as a signal or a receiver's front end. */
import type { Span } from '../../../grammar/diagnostic.js';
import { SETTINGS, type SettingGroup, type SettingName } from '../../../grammar/settings.js';
import type { PartNode } from '../../../grammar/syntax.js';
import type { Draft } from '../bounds.js';
import type { Arrival, Channel, Distribution, Echo, FrontEnd, Signal } from '../program.js';
import type { Context } from './numbers.js';
import type { Parts } from './sentences.js';
import { type Entry, overlay, type Settings, settingOf } from './settings.js';
import { readTrain } from './trains.js';

/** A sentence or a reference to one, before the settings around it are applied. */
export interface Emission {
  readonly name?: string;
  readonly parts: Parts;
  /** The sentence's own text and where it is, perhaps in another file, so that a reference can override a parameter. */
  readonly written: { readonly text: string; readonly span: Span; readonly parts: readonly PartNode[] };
  readonly settings: Settings;
  readonly span: Span;
}

export function withSettings({ name, parts, written, span }: Emission, settings: Settings): Emission {
  return { name, parts, written, settings, span };
}

/** A signal with what a diagnostic needs to point at. */
export interface Placed {
  readonly signal: Signal;
  readonly settings: Settings;
  readonly span: Span;
}

function echoesOf(values: readonly Distribution[]): Echo[] {
  return values.flatMap((delay, index) => (index % 2 === 0 ? [{ delay, gain: values[index + 1] }] : []));
}

/** The stated settings of some groups, by name. */
function valuesIn(settings: Settings, ...groups: SettingGroup[]): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const name of Object.keys(settings) as SettingName[]) {
    const { group, shape } = SETTINGS[name];
    if (!groups.includes(group)) continue;
    const entry = settings[name] as Entry;
    values[name] = entry.words ?? (shape === 'pairs' ? echoesOf(entry.values) : entry.values[0]);
  }
  return values;
}

export function arrivalOf(settings: Settings): Arrival {
  return valuesIn(settings, 'arrival', 'timing');
}

export function frontEndOf(settings: Settings): FrontEnd {
  return valuesIn(settings, 'frontEnd');
}

function channelOf(settings: Settings): Channel {
  const channel: Channel = valuesIn(settings, 'channel');
  return settings.phase_noise ? { ...channel, phase_noise_bw: settingOf(settings, 'phase_noise_bw') } : channel;
}

/** The emission's own settings override those `around` it. */
export function placeSignal(emission: Emission, around: Settings, context: Context, name = emission.name): Placed {
  const { parts, span } = emission;
  const settings = overlay(around, emission.settings);
  const train = readTrain(settings, context);
  const pulse = { parts, pw: settingOf(settings, 'pw') as Distribution };
  const signal: Draft<Signal> = Object.assign({ pulse, channel: channelOf(settings) }, arrivalOf(settings));
  if (train) signal.train = train;
  if (name !== undefined) signal.name = name;
  return { signal, settings, span };
}
