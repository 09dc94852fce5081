/** An interferer drawn from its spec, and switched on and off. */
import { InputError } from '../../compiler/errors.js';
import type { Interferer } from '../../compiler/program.js';
import { addInto } from '../../dsp/arithmetic.js';
import { dbToPower, type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { writeTone } from '../../dsp/phasor.js';
import type { Draws } from '../draws.js';
import { BLOCK_SAMPLES } from '../pulse.js';
import { type Listening, type Source, sampleAt } from '../source.js';
import { type Backgrounds, backgroundKey, Playback } from './background.js';
import { LteCell } from './lte.js';
import type { Station, StationSettings } from './station.js';
import { WlanChannel } from './wlan.js';

/** What was drawn for an interferer, under the language's names. */
export interface DrawnInterferer {
  readonly type: Interferer['type'];
  readonly cf: number;
  readonly snr: number;
  readonly B?: number;
  readonly load?: number;
  readonly at?: number;
  readonly for?: number;
}

/** A transmitter's carrier leaks past its mixer, even while it is idle, by this many dB relative to its signal. */
const LEAKAGE_DB = { LTE: [-45, -25], WLAN: [-55, -30] } as const;
const toneSamples = new Float32Array(2 * BLOCK_SAMPLES);

function tone({ carrierHz, sampleRateHz, power }: StationSettings, draws: Draws): Station {
  const phaseCycles = draws.stream('tone').uniform();
  const cyclesPerSample = carrierHz / sampleRateHz;
  return {
    addTo(out, first) {
      // The receiver's own filter stops what would alias.
      if (Math.abs(cyclesPerSample) > 0.5) return;
      const samples = toneSamples.subarray(0, out.length);
      writeTone(samples, cyclesPerSample, phaseCycles + first * cyclesPerSample, Math.sqrt(power));
      addInto(out, samples);
    },
  };
}

function stationsOf(spec: Interferer, settings: StationSettings, draws: Draws, backgrounds?: Backgrounds): Station[] {
  if (spec.type === 'tone') return [tone(settings, draws)];
  if (spec.type === 'recording') {
    const background = backgrounds?.get(backgroundKey(spec));
    if (!background) throw new InputError(`the recording ${spec.path} has not been loaded`);
    return [new Playback(background, settings, draws)];
  }
  const [leastDb, mostDb] = LEAKAGE_DB[spec.type];
  const leakage = settings.power * dbToPower(draws.stream('leakage').uniform(leastDb, mostDb));
  return [
    spec.type === 'LTE' ? new LteCell(settings, draws) : new WlanChannel(settings, draws),
    tone({ ...settings, power: leakage }, draws),
  ];
}

export class Interference implements Source {
  readonly power: number;
  readonly drawn: DrawnInterferer;
  private readonly stations: readonly Station[];
  private readonly firstSample: number;
  private readonly endSample: number;

  constructor(spec: Interferer, draws: Draws, listening: Listening, backgrounds?: Backgrounds) {
    const { sampleRateHz, centerHz, offsetHz, unitPower } = listening;
    const drawn = {
      type: spec.type,
      cf: draws.value('cf', spec.cf ?? centerHz),
      snr: draws.value('snr', spec.snr),
      ...draws.values(['B', 'load', 'at', 'for'], spec),
    };
    this.drawn = drawn;
    this.power = unitPower * dbToPower(drawn.snr);
    this.firstSample = drawn.at ? sampleAt(drawn.at, sampleRateHz) : -Infinity;
    this.endSample = sampleAt((drawn.at ?? 0) + (drawn.for ?? Infinity), sampleRateHz);
    const carrierHz = drawn.cf + offsetHz - centerHz;
    const settings = { sampleRateHz, carrierHz, power: this.power, widthHz: drawn.B ?? 0, load: drawn.load ?? 1 };
    this.stations = stationsOf(spec, settings, draws, backgrounds);
  }

  addTo(out: Iq, first: number): void {
    const end = Math.min(this.endSample, first + sampleCount(out));
    for (let from = Math.max(this.firstSample, first); from < end; from += BLOCK_SAMPLES) {
      const block = sliceIq(out, from - first, Math.min(end, from + BLOCK_SAMPLES) - first);
      for (const station of this.stations) station.addTo(block, from);
    }
  }
}

/** Those of the interferers that are there this time. */
export function drawInterferers(
  specs: readonly Interferer[],
  draws: Draws,
  listening: Listening,
  backgrounds?: Backgrounds,
): Interference[] {
  return specs.flatMap((spec, index) => {
    const own = draws.within('interferer', index);
    return own.happens(spec.chance) ? [new Interference(spec, own, listening, backgrounds)] : [];
  });
}
