/**
 * An LTE FDD downlink with the normal cyclic prefix (3GPP TS 36.211, section 6). The reference signals and the primary
 * synchronisation signal are the standard's own. The other channels have their places and carry random symbols.
 */
import { multiplyBy, scaleBy } from '../../dsp/arithmetic.js';
import { dbToPower, type Iq, sampleCount } from '../../dsp/iq.js';
import type { Random } from '../../dsp/random.js';
import type { Draws } from '../draws.js';
import { drawPathGains, type Numerology, OfdmModulator, writeQam } from './ofdm.js';
import type { Station, StationSettings } from './station.js';

const SPACING_HZ = 15e3;
/** The standard counts time in 2048ths of a symbol. */
const TICK_S = 1 / (2048 * SPACING_HZ);
const SLOT_S = 0.5e-3;
const SYMBOLS_PER_SLOT = 7;
const SLOTS_PER_FRAME = 20;
const BLOCK_CARRIERS = 12;
const BLOCKS_BY_MEGAHERTZ: Readonly<Record<number, number>> = { 1.4: 6, 3: 15, 5: 25, 10: 50, 15: 75, 20: 100 };
const MOST_BLOCKS = 110;
const CELL_IDS = 504;
const SYNC_ROOTS = [25, 29, 34];
const SYNC_CARRIERS = 62;
const BROADCAST_CARRIERS = 72;
const CONTROL_GROUP_CARRIERS = 4;
/** The share of the control region that an idle cell still fills. */
const IDLE_CONTROL_LOAD = 0.1;
/** A scheduler gives each user's blocks up to this much more or less power. */
const POWER_SPREAD_DB = 3;
/** The mean of a power that is uniform in dB over that spread. */
const MEAN_SPREAD_POWER = Math.sinh((POWER_SPREAD_DB * Math.LN10) / 10) / ((POWER_SPREAD_DB * Math.LN10) / 10);
/** An urban cell's echoes, within the 4.7 µs prefix. */
const MOST_DELAY_S = 2.5e-6;
const MOST_SAG_DB = 4;

/** The length-31 Gold sequence of section 7.2. */
function goldSequence(initial: number, length: number): Uint8Array {
  const discarded = 1600;
  const bits = new Uint8Array(length);
  let first = 1;
  let second = initial;
  for (let n = -discarded; n < length; n++) {
    if (n >= 0) bits[n] = (first ^ second) & 1;
    first = (first >>> 1) | (((first ^ (first >>> 3)) & 1) << 30);
    second = (second >>> 1) | (((second ^ (second >>> 1) ^ (second >>> 2) ^ (second >>> 3)) & 1) << 30);
  }
  return bits;
}

export class LteCell implements Station {
  readonly cellId: number;
  private readonly numerology: Numerology;
  private readonly modulator: OfdmModulator;
  private readonly blocks: number;
  private readonly ports: number;
  private readonly controlSymbols: number;
  private readonly referencePower: number;
  /** How far into its frames the cell is at time 0. */
  private readonly leadS: number;
  private readonly gains: Iq;
  /** One symbol's subcarriers from the lowest up, first without the unused one at DC and then with it. */
  private readonly grid: Iq;
  private readonly values: Iq;

  constructor(
    private readonly settings: StationSettings,
    private readonly draws: Draws,
  ) {
    const random = draws.stream('cell');
    this.blocks = BLOCKS_BY_MEGAHERTZ[settings.widthHz / 1e6];
    const half = (this.blocks * BLOCK_CARRIERS) / 2;
    this.numerology = { spacingHz: SPACING_HZ, half, symbolS: (2048 + 160) * TICK_S, fadeS: 32 * TICK_S };
    this.modulator = new OfdmModulator(this.numerology, settings.sampleRateHz);
    this.cellId = random.integer(0, CELL_IDS - 1);
    this.ports = random.integer(1, 2);
    this.controlSymbols = random.integer(1, 3);
    this.referencePower = random.pick([1, 2]);
    this.leadS = random.uniform(0, SLOTS_PER_FRAME * SLOT_S);
    this.gains = drawPathGains(this.numerology, MOST_DELAY_S, MOST_SAG_DB, random);
    this.grid = new Float32Array(4 * half);
    this.values = new Float32Array(4 * half + 2);
    scaleBy(this.gains, Math.sqrt(settings.power / this.meanPower()));
  }

  addTo(out: Iq, first: number): void {
    const { sampleRateHz, carrierHz } = this.settings;
    const slotAt = (sample: number, slackS: number): number =>
      Math.floor((sample / sampleRateHz + slackS + this.leadS) / SLOT_S);
    const { fadeS, half } = this.numerology;
    for (let slot = slotAt(first, -fadeS); slot <= slotAt(first + sampleCount(out), fadeS); slot++) {
      for (let symbol = 0; symbol < SYMBOLS_PER_SLOT; symbol++) {
        const originS = slot * SLOT_S - this.leadS + (160 + symbol * (2048 + 144)) * TICK_S;
        const fromS = originS - (symbol === 0 ? 160 : 144) * TICK_S;
        const toS = originS + 2048 * TICK_S;
        if (!this.modulator.reaches(fromS, toS, out, first)) continue;
        this.fillGrid(slot, symbol);
        this.values.set(this.grid.subarray(0, 2 * half));
        this.values.set(this.grid.subarray(2 * half), 2 * half + 2);
        multiplyBy(this.values, this.gains);
        this.modulator.add({ values: this.values, carrierHz, fromS, toS, originS }, out, first);
      }
    }
  }

  private get controlLoad(): number {
    return Math.max(IDLE_CONTROL_LOAD, this.settings.load);
  }

  /** The power of an average symbol before it is scaled, from the count of each kind of element in a frame. */
  private meanPower(): number {
    const { ports, blocks, controlSymbols } = this;
    const { load } = this.settings;
    const symbols = 2 * SYMBOLS_PER_SLOT;
    const control = controlSymbols * BLOCK_CARRIERS - 2 * ports;
    const data = (symbols - controlSymbols) * BLOCK_CARRIERS - 6 * ports;
    const perBlock = 8 * ports * this.referencePower + control * this.controlLoad + data * load;
    const sync = 4 * (SYNC_CARRIERS - BROADCAST_CARRIERS * load);
    const broadcast = (4 * BROADCAST_CARRIERS - BLOCK_CARRIERS * ports) * (1 - load);
    const centreGain = this.meanGain(BROADCAST_CARRIERS / 2);
    return (blocks * perBlock + (centreGain * (sync + broadcast)) / (SLOTS_PER_FRAME / 2)) / symbols;
  }

  /** The path's mean power gain within so many subcarriers of the centre. */
  private meanGain(reach: number): number {
    const { half } = this.numerology;
    const near = this.gains.subarray(2 * (half - reach), 2 * (half + reach));
    return near.reduce((sum, value) => sum + value * value, 0) / (2 * reach);
  }

  private fillGrid(slot: number, symbol: number): void {
    const random = this.draws.stream('symbol', slot * SYMBOLS_PER_SLOT + symbol);
    const slotInFrame = ((slot % SLOTS_PER_FRAME) + SLOTS_PER_FRAME) % SLOTS_PER_FRAME;
    const { half } = this.numerology;
    const centre = [half - BROADCAST_CARRIERS / 2, half + BROADCAST_CARRIERS / 2] as const;
    this.grid.fill(0);
    if (slotInFrame % 2 === 0 && symbol < this.controlSymbols) this.fillControl(random);
    else this.fillData(Math.floor(slot / 2), random);
    if (slotInFrame === 1 && symbol < 4) writeQam(this.grid, ...centre, 1, 1, random);
    if (slotInFrame % 10 === 0 && symbol >= 5) {
      this.grid.fill(0, 2 * centre[0], 2 * centre[1]);
      this.fillSync(symbol === 6, slotInFrame);
    }
    if (symbol === 0 || symbol === 4) this.fillReference(slotInFrame, symbol);
  }

  private fillControl(random: Random): void {
    for (let from = 0; from < sampleCount(this.grid); from += CONTROL_GROUP_CARRIERS) {
      if (random.uniform() < this.controlLoad) writeQam(this.grid, from, from + CONTROL_GROUP_CARRIERS, 1, 1, random);
    }
  }

  /** Runs of resource blocks go to users for a whole subframe, each with its own constellation and power. */
  private fillData(subframe: number, random: Random): void {
    const scheduler = this.draws.stream('schedule', subframe);
    for (let block = 0; block < this.blocks; ) {
      const end = Math.min(this.blocks, block + Math.ceil(scheduler.logUniform(1, this.blocks / 2)));
      const power = dbToPower(scheduler.uniform(-POWER_SPREAD_DB, POWER_SPREAD_DB)) / MEAN_SPREAD_POWER;
      const bitsPerAxis = scheduler.integer(1, 3);
      if (scheduler.uniform() < this.settings.load) {
        writeQam(this.grid, block * BLOCK_CARRIERS, end * BLOCK_CARRIERS, bitsPerAxis, power, random);
      }
      block = end;
    }
  }

  /** The primary signal is a Zadoff-Chu sequence without its middle. The secondary is two-phase, and repeats each frame. */
  private fillSync(isPrimary: boolean, slotInFrame: number): void {
    const secondary = this.draws.stream('secondary', slotInFrame);
    const root = SYNC_ROOTS[this.cellId % 3];
    for (let n = 0; n < SYNC_CARRIERS; n++) {
      const m = n < SYNC_CARRIERS / 2 ? n : n + 1;
      const radians = isPrimary ? (-Math.PI * root * m * (m + 1)) / 63 : Math.PI * secondary.integer(0, 1);
      const carrier = this.numerology.half - SYNC_CARRIERS / 2 + n;
      this.grid[2 * carrier] = Math.cos(radians);
      this.grid[2 * carrier + 1] = Math.sin(radians);
    }
  }

  /** Every sixth subcarrier for each antenna port, shifted by the cell's number. */
  private fillReference(slotInFrame: number, symbol: number): void {
    const { cellId, blocks, grid } = this;
    const initial = 2 ** 10 * (7 * (slotInFrame + 1) + symbol + 1) * (2 * cellId + 1) + 2 * cellId + 1;
    const bits = goldSequence(initial, 4 * MOST_BLOCKS);
    const unit = Math.sqrt(this.referencePower / 2);
    for (let port = 0; port < this.ports; port++) {
      const shift = (cellId + (symbol === 0 ? 0 : 3) + 3 * port) % 6;
      for (let m = 0; m < 2 * blocks; m++) {
        const bit = 2 * (m + MOST_BLOCKS - blocks);
        grid[2 * (6 * m + shift)] = unit * (1 - 2 * bits[bit]);
        grid[2 * (6 * m + shift) + 1] = unit * (1 - 2 * bits[bit + 1]);
      }
    }
  }
}
