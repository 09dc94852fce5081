/** What `parse` prints: a .radar file, or JSON lines. */
import type { Emitter } from '../analysis/emitters/emitters.js';
import type { FiledPulse } from '../analysis/results/descriptor-words.js';
import { comment, emitterBlock, pulseLine } from '../analysis/results/radar-text.js';
import { printQuantity } from '../compiler/print-number.js';
import type { Pulse } from '../compiler/pulse.js';
import { DEFAULT_TUNING, tuneToFit } from '../compiler/tuning.js';
import { shortestSlotS } from '../compiler/validity.js';
import type { Recording } from '../io/recording.js';

export type Place = Pick<Recording, 'file' | 'row'>;

/** Each method gives whole lines. */
export interface Printer {
  pulses(place: Place, pulses: readonly FiledPulse[]): string;
  /** `pulses` are all those of the file or row, in trains or not. */
  emitters(place: Place, emitters: readonly Emitter[], pulses: readonly FiledPulse[]): string;
  end(): string;
}

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join('');

export const JSON_PRINTER: Printer = {
  pulses: (_place, pulses) => lines(pulses.map((pulse) => JSON.stringify(pulse))),
  emitters: ({ file, row }, emitters) =>
    lines(emitters.map((emitter) => JSON.stringify({ file, row, ...emitter, members: undefined }))),
  end: () => '',
};

export class TextPrinter implements Printer {
  private heading: string | undefined;
  private leastRateHz = 0;
  private band: [number, number] = [Infinity, -Infinity];

  /** `hasSeveral` says whether there is more than one file or row, so that each needs a heading. */
  constructor(private readonly hasSeveral: (file: string) => { files: boolean; rows: boolean }) {}

  pulses(place: Place, pulses: readonly FiledPulse[]): string {
    for (const pulse of pulses) if (pulse.text !== null) this.note(pulse);
    return pulses.length === 0 ? '' : lines([...this.headingFor(place), ...pulses.map(pulseLine)]);
  }

  emitters(place: Place, emitters: readonly Emitter[], pulses: readonly FiledPulse[]): string {
    if (pulses.length === 0) return '';
    for (const emitter of emitters) this.note(emitter);
    const strays = pulses.filter(({ emitter }) => emitter === undefined);
    const unknown = strays.filter(({ text }) => text === null).length;
    const rest = comment(`in no train: ${strays.length - unknown} with a sentence, ${unknown} without`);
    const blocks = emitters.map((emitter) => `${emitterBlock(emitter)}\n`);
    return lines([...this.headingFor(place), ...blocks, ...(strays.length > 0 ? [rest] : [])]);
  }

  /** Chips too short for the default sample rate need a faster one to be stated. */
  end(): string {
    if (this.leastRateHz <= DEFAULT_TUNING.sampleRateHz) return '';
    const { sampleRateHz, centerHz } = tuneToFit(this.band, this.leastRateHz);
    return `fs ${printQuantity(sampleRateHz, 'frequency')}  center ${printQuantity(centerHz, 'frequency')}\n`;
  }

  private note(pulse: Pulse & Pick<FiledPulse, 'band'>): void {
    this.leastRateHz = Math.max(this.leastRateHz, 1 / shortestSlotS(pulse));
    this.band = [Math.min(this.band[0], pulse.band[0]), Math.max(this.band[1], pulse.band[1])];
  }

  private headingFor({ file, row }: Place): string[] {
    const { files, rows } = this.hasSeveral(file);
    const heading = comment(rows ? `${file}, row ${row}` : file);
    const isNew = (files || rows) && heading !== this.heading;
    this.heading = heading;
    return isNew ? [heading] : [];
  }
}
