/**
 * The symbols of an 802.11a packet, or an 802.11n mixed-format one with one stream (IEEE 802.11-2020, clauses 17 and
 * 19). Training fields and pilots are the standard's own; the header and data symbols carry random bits.
 */
import { scaleBy } from '../../dsp/arithmetic.js';
import { energyOf, type Iq } from '../../dsp/iq.js';
import type { Random } from '../../dsp/random.js';
import { type Numerology, writeQam } from './ofdm.js';

export interface PacketFormat {
  /** 802.11n rather than 802.11a. */
  readonly isHighThroughput: boolean;
  readonly hasShortPrefix: boolean;
  /** 0 for BPSK, then 1 to 3 for QPSK, 16-QAM and 64-QAM. */
  readonly bitsPerAxis: number;
}

type Kind = 'short' | 'long' | 'header' | 'turned header' | 'wide long' | 'data';

export interface Field {
  readonly kind: Kind;
  readonly durationS: number;
  readonly prefixS: number;
}

const USEFUL_S = 3.2e-6;
const field = (kind: Kind, prefixS: number, repeats = 1): Field => ({
  kind,
  prefixS,
  durationS: prefixS + repeats * USEFUL_S,
});
const LEGACY_PREAMBLE = [field('short', 1.6e-6, 2), field('long', 1.6e-6, 2), field('header', 0.8e-6)];
const MIXED_PREAMBLE = [
  ...LEGACY_PREAMBLE,
  field('turned header', 0.8e-6),
  field('turned header', 0.8e-6),
  field('short', 0.8e-6),
  field('wide long', 0.8e-6),
];
const DATA = field('data', 0.8e-6);
const SHORT_PREFIX_DATA = field('data', 0.4e-6);

const signsOf = (text: string): number[] => [...text].map((sign) => '-0+'.indexOf(sign) - 1);
/** On every fourth subcarrier from −24. */
const SHORT_SIGNS = signsOf('+-+--+0--++++');
const LONG_BELOW = '++--++-+-++++++--++-+-++++';
const LONG_ABOVE = '+--++-+-+-----++--+-+-++++';
const LONG_SIGNS = signsOf(`${LONG_BELOW}0${LONG_ABOVE}`);
const LEGACY_HALF = 26;
const LEGACY_PILOTS = { carriers: [-21, -7, 7, 21], signs: [1, 1, 1, -1] };
const FILLED_LONG = `${LONG_BELOW}+${LONG_ABOVE}`;

/** What 802.11n does in a channel of each width. In a wide one, the legacy fields are sent in both halves. */
const NARROW = {
  half: 28,
  hole: 0,
  copies: [0],
  pilots: LEGACY_PILOTS,
  long: signsOf(`++${LONG_BELOW}0${LONG_ABOVE}--`),
};
const WIDE = {
  half: 58,
  hole: 1,
  copies: [-32, 32],
  pilots: { carriers: [-53, -25, -11, 11, 25, 53], signs: [1, 1, 1, -1, -1, 1] },
  long: signsOf(`${FILLED_LONG}---+000-++-${FILLED_LONG}`),
};

/** The pilots' sign in each symbol: the output of the scrambler x⁷ + x⁴ + 1, started from all ones. */
const PILOT_POLARITY = ((): number[] => {
  let state = 0x7f;
  return Array.from({ length: 127 }, () => {
    const bit = ((state >> 6) ^ (state >> 3)) & 1;
    state = ((state << 1) | bit) & 0x7f;
    return 1 - 2 * bit;
  });
})();

export function preambleOf(format: PacketFormat): readonly Field[] {
  return format.isHighThroughput ? MIXED_PREAMBLE : LEGACY_PREAMBLE;
}

export function dataFieldOf(format: PacketFormat): Field {
  return format.isHighThroughput && format.hasShortPrefix ? SHORT_PREFIX_DATA : DATA;
}

export class WlanSymbols {
  readonly numerology: Numerology;
  private readonly layout: typeof NARROW;
  private readonly values: Iq;
  private readonly legacy = new Float32Array(2 * (2 * LEGACY_HALF + 1));

  constructor(widthHz: number) {
    this.layout = widthHz > 20e6 ? WIDE : NARROW;
    this.numerology = { spacingHz: 1 / USEFUL_S, half: this.layout.half, symbolS: 4e-6, fadeS: 0.1e-6 };
    this.values = new Float32Array(2 * (2 * this.layout.half + 1));
  }

  /** The subcarriers of field number `position` of a packet, with a total power of 1. They last until the next call. */
  valuesOf(format: PacketFormat, position: number, random: Random): Iq {
    const { values, layout } = this;
    const preamble = preambleOf(format);
    const { kind } = preamble[position] ?? DATA;
    const dataIndex = position - preamble.length;
    const trainingBefore = preamble.slice(0, position).filter((earlier) => !earlier.kind.endsWith('header')).length;
    const polarity = PILOT_POLARITY[(position - trainingBefore) % PILOT_POLARITY.length];
    values.fill(0);
    if (kind === 'wide long') {
      for (const [index, sign] of layout.long.entries()) values[2 * index] = sign;
    } else if (kind === 'data' && format.isHighThroughput) {
      writeData(values, format.bitsPerAxis, layout.hole, random);
      writePilots(values, layout.pilots, dataIndex, polarity);
    } else {
      this.fillLegacy(kind, format, polarity, random);
      for (const centre of layout.copies) values.set(this.legacy, 2 * (layout.half + centre - LEGACY_HALF));
    }
    if (layout === WIDE) turnByRightAngle(values.subarray(2 * layout.half));
    scaleBy(values, 1 / Math.sqrt(energyOf(values)));
    return values;
  }

  private fillLegacy(kind: Kind, format: PacketFormat, polarity: number, random: Random): void {
    const legacy = this.legacy.fill(0);
    if (kind === 'short') {
      for (const [index, sign] of SHORT_SIGNS.entries()) legacy.fill(sign, 8 * index + 4, 8 * index + 6);
    } else if (kind === 'long') {
      for (const [index, sign] of LONG_SIGNS.entries()) legacy[2 * index] = sign;
    } else {
      writeData(legacy, kind === 'data' ? format.bitsPerAxis : 0, 0, random);
      if (kind === 'turned header') turnByRightAngle(legacy);
      writePilots(legacy, LEGACY_PILOTS, 0, polarity);
    }
  }
}

/** Random data on every subcarrier but those within `hole` of the middle one. */
function writeData(values: Iq, bitsPerAxis: number, hole: number, random: Random): void {
  const half = (values.length / 2 - 1) / 2;
  writeQam(values, 0, 2 * half + 1, Math.max(1, bitsPerAxis), bitsPerAxis === 0 ? 2 : 1, random);
  if (bitsPerAxis === 0) for (let index = 1; index < values.length; index += 2) values[index] = 0;
  values.fill(0, 2 * (half - hole), 2 * (half + hole + 1));
}

function writePilots(values: Iq, { carriers, signs }: typeof LEGACY_PILOTS, rotation: number, polarity: number): void {
  const half = (values.length / 2 - 1) / 2;
  for (const [pilot, carrier] of carriers.entries()) {
    values[2 * (half + carrier)] = polarity * signs[(pilot + rotation) % signs.length];
    values[2 * (half + carrier) + 1] = 0;
  }
}

function turnByRightAngle(values: Iq): void {
  for (let index = 0; index < values.length; index += 2) {
    const re = values[index];
    values[index] = -values[index + 1];
    values[index + 1] = re;
  }
}
