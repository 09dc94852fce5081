/** The settings, each declared once. The lexer, checker, completion, hover and manual all read this table. */
import type { Quantity, UnitName } from './units.js';

export const HOP_PHASES = ['continuous', 'restart', 'random'] as const;
export type HopPhase = (typeof HOP_PHASES)[number];

/** The places where a setting can stand. A sentence takes what a waveform does. */
export type Place = 'file' | 'waveform' | 'dataset' | 'class' | 'scene' | 'emit' | 'interferer';

/** What a setting describes, which decides its places. */
export const SETTING_GROUPS = {
  receiver: ['file', 'waveform', 'dataset', 'scene'],
  pulse: ['waveform', 'dataset', 'class', 'scene', 'emit'],
  train: ['waveform', 'dataset', 'class', 'scene', 'emit'],
  channel: ['waveform', 'dataset', 'class', 'scene', 'emit'],
  frontEnd: ['waveform', 'dataset', 'class', 'scene'],
  arrival: ['waveform', 'dataset', 'class', 'scene', 'emit', 'interferer'],
  timing: ['emit', 'interferer'],
  dataset: ['dataset'],
  scene: ['scene'],
  interferer: ['interferer'],
} as const satisfies Record<string, readonly Place[]>;

export type SettingGroup = keyof typeof SETTING_GROUPS;

export interface Setting {
  readonly group: SettingGroup;
  readonly kind: Quantity | 'word';
  readonly doc: string;
  /** A value to show in help and snippets. */
  readonly example: string;
  /** Whether it takes one plain `fixed` number, a `list`, or a list of time and level `pairs`. Otherwise one draw. */
  readonly shape?: 'fixed' | 'list' | 'pairs';
  /** The unit of a bare number, where it is not the usual one of its kind. */
  readonly bareUnit?: UnitName;
  /** The least and most that it may be. One without `min` must be positive. */
  readonly min?: number;
  readonly max?: number;
  /** The finest `per` that it takes. Without one it is drawn once. */
  readonly per?: 'pulse' | 'burst';
  readonly words?: readonly string[];
  readonly default?: number;
  readonly aliases?: readonly string[];
}

/** Keeps every power ratio well within single precision. */
const LEVEL = { kind: 'level', min: -200, max: 200 } as const;
const SIGNED = { min: -Infinity } as const;

// biome-ignore format: a table reads best with an entry's facts on one line and its words on the next
const SETTING_TABLE = {
  fs: { group: 'receiver', kind: 'frequency', shape: 'fixed', default: 100e6, example: '100MHz',
    doc: 'Complex sample rate. The sampled band is center ± fs/2.' },
  center: { group: 'receiver', kind: 'frequency', shape: 'fixed', ...SIGNED, default: 0, aliases: ['centre'], example: '3.55GHz',
    doc: 'The frequency that the receiver is tuned to.' },
  seed: { group: 'receiver', kind: 'integer', shape: 'fixed', min: 0, example: '1',
    doc: 'Seed of the noise and of every draw.' },

  pw: { group: 'pulse', kind: 'time', per: 'pulse', default: 50e-6, example: '10us',
    doc: 'Pulse width.' },

  pri: { group: 'train', kind: 'time', shape: 'list', per: 'pulse', example: '1ms',
    doc: 'Pulse repetition interval. Several values stagger in turn.' },
  prf: { group: 'train', kind: 'frequency', shape: 'list', bareUnit: 'Hz', per: 'pulse', example: '1kHz',
    doc: 'Pulse repetition frequency, in place of pri. Several values stagger in turn.' },
  stagger: { group: 'train', kind: 'integer', max: 64, example: '2..3',
    doc: 'Staggers among this many different draws from the range of pri or prf.' },
  apart: { group: 'train', kind: 'frequency', bareUnit: 'Hz', example: '20..50Hz',
    doc: 'How far each drawn stagger value is from the next, in the units of pri or prf.' },
  jitter: { group: 'train', kind: 'share', min: 0, max: 1, example: '5%',
    doc: 'Each interval varies at random by up to this share, either way.' },
  pulses: { group: 'train', kind: 'integer', per: 'burst', example: '18',
    doc: 'Pulses in a burst. Without pulses, cycles or dwell, a train fills its scene or example.' },
  cycles: { group: 'train', kind: 'integer', per: 'burst', example: '10',
    doc: 'Stagger cycles in a burst, in place of pulses.' },
  dwell: { group: 'train', kind: 'time', per: 'burst', example: '50ms',
    doc: 'A burst holds the pulses that start within this time, in place of pulses.' },
  bursts: { group: 'train', kind: 'integer', example: '4',
    doc: 'Number of bursts.' },
  burst_interval: { group: 'train', kind: 'time', per: 'burst', example: '100ms',
    doc: 'Time from the start of one burst to the start of the next.' },
  burst_gap: { group: 'train', kind: 'time', min: 0, per: 'burst', default: 0, example: '10ms',
    doc: 'Silence after the last interval of each burst.' },
  burst_span: { group: 'train', kind: 'time', example: '12s',
    doc: 'Time that the bursts share in equal slots, each starting at random within its own.' },
  agility: { group: 'train', kind: 'frequency', shape: 'list', ...SIGNED, per: 'pulse', example: '-5..5MHz',
    doc: 'Offsets from the carrier, taken in turn and drawn afresh for each pulse, or with "per burst" each burst.' },
  scan: { group: 'train', kind: 'time', example: '4s',
    doc: 'Time for one turn of the antenna, whose beam scales each pulse.' },
  beamwidth: { group: 'train', kind: 'angle', max: 360, default: 2, example: '1.5deg',
    doc: 'Half-power width of the scanning beam.' },
  scan_floor: { group: 'train', ...LEVEL, max: 0, default: -40, example: '-30dB',
    doc: 'Least gain of the scanning antenna, relative to boresight.' },
  bearing: { group: 'train', kind: 'angle', min: -360, max: 360, default: 0, example: '0..360deg',
    doc: 'How far the beam has to turn, when the train starts, to point at the receiver.' },

  rise: { group: 'channel', kind: 'time', min: 0, per: 'pulse', example: '100ns',
    doc: 'Length of the raised-cosine leading edge, within pw.' },
  fall: { group: 'channel', kind: 'time', min: 0, per: 'pulse', example: '100ns',
    doc: 'Length of the raised-cosine trailing edge, within pw.' },
  droop: { group: 'channel', ...LEVEL, min: -60, max: 60, per: 'pulse', example: '1dB',
    doc: 'Fall in power from the start of a pulse to its end.' },
  ripple: { group: 'channel', ...LEVEL, min: 0, max: 60, per: 'pulse', example: '1dB',
    doc: 'Peak-to-trough size of a random smooth swell of the envelope.' },
  phase_noise: { group: 'channel', kind: 'angle', min: 0, max: 360, example: '2deg',
    doc: 'RMS phase noise.' },
  phase_noise_bw: { group: 'channel', kind: 'frequency', default: 100e3, example: '100kHz',
    doc: 'Corner of the phase noise: its spectrum is flat below, and falls 20 dB a decade above.' },
  hop_phase: { group: 'channel', kind: 'word', words: HOP_PHASES, per: 'pulse', example: 'restart',
    doc: 'Whether the phase of a hop code is continuous, restarts at each hop, or is random at each hop.' },
  doppler: { group: 'channel', kind: 'frequency', ...SIGNED, per: 'pulse', example: '5kHz',
    doc: 'Doppler shift of the signal.' },
  multipath: { group: 'channel', kind: 'time', shape: 'pairs', min: 0, example: '0.2us -6dB',
    doc: 'A delay and a gain for each echo. Its phase is random.' },

  offset: { group: 'frontEnd', kind: 'frequency', ...SIGNED, example: '-10..10kHz',
    doc: 'Carrier offset: the receiver moves every frequency by this much.' },
  passband: { group: 'frontEnd', kind: 'frequency', example: '80MHz',
    doc: "Full width of the receiver's filter, about center." },
  iq_gain: { group: 'frontEnd', ...LEVEL, min: -20, max: 20, example: '0.5dB',
    doc: 'IQ imbalance: how much stronger Q is than I.' },
  iq_phase: { group: 'frontEnd', kind: 'angle', min: -45, max: 45, example: '2deg',
    doc: 'IQ imbalance: how far I and Q are from a right angle.' },
  dc: { group: 'frontEnd', ...LEVEL, example: '-10dB',
    doc: 'Power of a DC spur over that of the noise, or of the pulse where there is no noise.' },
  clip: { group: 'frontEnd', ...LEVEL, example: '6dB',
    doc: 'Level at which I and Q clip, over the RMS of the strongest signal plus the noise.' },
  bits: { group: 'frontEnd', kind: 'integer', max: 24, example: '12',
    doc: 'Resolution of the ADC. Full scale is at clip, or else just above the peak.' },

  snr: { group: 'arrival', ...LEVEL, per: 'pulse', example: '10dB',
    doc: 'Power while the signal is on, over the noise power in the whole sampled band.' },
  at: { group: 'arrival', kind: 'time', min: 0, example: '1ms',
    doc: 'When it starts. In a dataset, a pulse without it starts on any sample that fits.' },
  for: { group: 'timing', kind: 'time', example: '20ms',
    doc: 'How long it stays on.' },
  chance: { group: 'timing', kind: 'share', shape: 'fixed', min: 0, max: 1, default: 1, example: '50%',
    doc: 'Probability that it is there at all.' },

  count: { group: 'dataset', kind: 'integer', shape: 'fixed', default: 1000, example: '10000',
    doc: 'Number of examples.' },
  length: { group: 'dataset', kind: 'integer', shape: 'fixed', example: '12000',
    doc: 'Samples in an example. Without it, a fifth more than the longest signal needs.' },
  duration: { group: 'scene', kind: 'time', shape: 'fixed', example: '50ms',
    doc: 'Length of the scene. Without it, until the last emitter ends.' },

  load: { group: 'interferer', kind: 'share', min: 0, max: 1, example: '50%',
    doc: 'Share of LTE resource blocks that carry data (default 100%), or of the time that WLAN bursts fill (30%).' },
  rate: { group: 'interferer', kind: 'frequency', shape: 'fixed', example: '20MHz',
    doc: 'Sample rate of a recording whose file does not say.' },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTING_TABLE;
export const SETTINGS: Readonly<Record<SettingName, Setting>> = SETTING_TABLE;
export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

/** Settings that say the same thing in different ways, so that one replaces another. */
export const RIVAL_SETTINGS: readonly (readonly SettingName[])[] = [
  ['pri', 'prf'],
  ['pulses', 'cycles', 'dwell'],
  ['burst_interval', 'burst_gap', 'burst_span'],
];

export function placesOf(name: SettingName): readonly Place[] {
  return SETTING_GROUPS[SETTINGS[name].group];
}
