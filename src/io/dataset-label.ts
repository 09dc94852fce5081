/** One line of a dataset's labels, in Hz, seconds, dB and degrees. docs/formats/dataset.md describes each key. */
import { printPulse } from '../compiler/print-pulse.js';
import type { Part } from '../compiler/pulse.js';
import type { DrawnChannel, SentPulse } from '../synth/emitter.js';
import type { Example } from '../synth/example.js';
import type { DrawnFrontEnd } from '../synth/front-end.js';
import type { DrawnInterferer } from '../synth/interferers/interference.js';

export interface PulseLabel {
  readonly text: string;
  readonly parts: readonly Part[];
  readonly start: number;
  readonly pw: number;
  /** Null without noise. */
  readonly snr: number | null;
  readonly channel?: DrawnChannel;
}

/** The pulse's keys are those of the first pulse. With no pulse, `parts` is empty and the others are null. */
export type Label = (PulseLabel | typeof NO_PULSE) & {
  readonly index: number;
  readonly class: string;
  readonly class_index: number;
  readonly split?: string;
  readonly waveform?: string;
  readonly noise_power: number;
  readonly pulses?: number;
  readonly pri?: readonly number[];
  readonly train?: readonly PulseLabel[];
  readonly receiver?: DrawnFrontEnd;
  readonly interferers?: readonly DrawnInterferer[];
};

const NO_PULSE = { text: null, parts: [], start: null, pw: null, snr: null } as const;

function unlessEmpty<Values extends object>(values: Values): Values | undefined {
  return Object.keys(values).length > 0 ? values : undefined;
}

export function pulseLabelOf({ pulse, startS, snrDb, channel }: SentPulse): PulseLabel {
  const { parts, pw } = pulse;
  return { text: printPulse(pulse), parts, start: startS, pw, snr: snrDb ?? null, channel: unlessEmpty(channel) };
}

export function labelOf(example: Example): Label {
  const pulses = example.pulses.map(pulseLabelOf);
  return {
    index: example.index,
    class: example.className,
    class_index: example.classIndex,
    split: example.split,
    waveform: example.waveform,
    ...(pulses.at(0) ?? NO_PULSE),
    noise_power: example.noisePower,
    ...(example.intervalsS && { pulses: pulses.length, pri: example.intervalsS, train: pulses }),
    receiver: unlessEmpty(example.frontEnd),
    interferers: unlessEmpty(example.interferers),
  };
}

export function pulsesOf(label: Label): readonly PulseLabel[] {
  return label.train ?? (label.text === null ? [] : [label]);
}
