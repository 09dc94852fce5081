/** The kinds of interferer, and what each takes. */

export interface InterfererKind {
  readonly doc: string;
  readonly aliases?: readonly string[];
  /** What it takes beside `cf` and the settings of any arrival. */
  readonly takes: readonly ('B' | 'load' | 'rate')[];
  /** Each nominal width in Hz, with the width that its subcarriers occupy. */
  readonly widths?: ReadonlyMap<number, number>;
  readonly defaults?: { readonly B: number; readonly load: number };
}

const LTE_RESOURCE_BLOCKS = [
  [1.4e6, 6],
  [3e6, 15],
  [5e6, 25],
  [10e6, 50],
  [15e6, 75],
  [20e6, 100],
] as const;
const LTE_SPACING_HZ = 15e3;
const WLAN_SPACING_HZ = 312.5e3;

const INTERFERER_TABLE = {
  LTE: {
    doc: 'An LTE downlink of B = 1.4, 3, 5, 10 (default), 15 or 20 MHz, with reference signals and a load.',
    takes: ['B', 'load'],
    widths: new Map(LTE_RESOURCE_BLOCKS.map(([width, blocks]) => [width, (12 * blocks + 1) * LTE_SPACING_HZ])),
    defaults: { B: 10e6, load: 1 },
  },
  WLAN: {
    doc: '802.11a/n bursts with their preamble, of B = 20 (default) or 40 MHz.',
    aliases: ['WiFi', 'Wi-Fi'],
    takes: ['B', 'load'],
    widths: new Map([
      [20e6, 57 * WLAN_SPACING_HZ],
      [40e6, 117 * WLAN_SPACING_HZ],
    ]),
    defaults: { B: 20e6, load: 0.3 },
  },
  tone: { doc: 'A steady carrier.', takes: [] },
  recording: { doc: 'Any recording as a background, named by a path in quotes.', takes: ['rate'] },
} as const satisfies Record<string, InterfererKind>;

export type InterfererName = keyof typeof INTERFERER_TABLE;
export const INTERFERERS: Readonly<Record<InterfererName, InterfererKind>> = INTERFERER_TABLE;
export const INTERFERER_NAMES = Object.keys(INTERFERERS) as InterfererName[];
