/** Pulse descriptor words: a row of a table for each pulse. Frequencies are absolute. */
import type { CsvCell } from '../../io/csv-out.js';
import type { FoundPulse } from '../scan/marks.js';

/** A pulse, with where it was found and the train that it belongs to. */
export interface FiledPulse extends FoundPulse {
  readonly file: string;
  readonly row: number;
  readonly emitter?: string;
}

/** Such as `LFM`, or `LFM+P1` for a hybrid. */
export function modulationLabel({ parts }: FoundPulse): string {
  return parts.map(({ type }) => type).join('+') || 'unknown';
}

const COLUMNS: Readonly<Record<string, (pulse: FiledPulse) => CsvCell>> = {
  file: ({ file }) => file,
  row: ({ row }) => row,
  toa_s: ({ start }) => Number(start.toPrecision(14)),
  pw_s: ({ pw }) => Number(pw.toPrecision(9)),
  cf_hz: ({ parts, band }) => parts[0]?.cf ?? (band[0] + band[1]) / 2,
  low_hz: ({ band }) => band[0],
  high_hz: ({ band }) => band[1],
  snr_db: ({ snr }) => Number(snr.toFixed(2)),
  modulation: modulationLabel,
  slope_hz_per_s: ({ slope }) => slope && Number(slope.toPrecision(6)),
  explained: ({ explained }) => Number(explained.toFixed(4)),
  marks: ({ marks }) => marks.join(' '),
  emitter: ({ emitter }) => emitter,
  text: ({ text }) => text,
};

export const DESCRIPTOR_HEADER = Object.keys(COLUMNS);

export function descriptorWord(pulse: FiledPulse): CsvCell[] {
  return Object.values(COLUMNS).map((cellOf) => cellOf(pulse));
}
