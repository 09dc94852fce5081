/** A recording played as an interferer, from a random start and round again if it runs out. */
import { addInto, multiplyBy } from '../../dsp/arithmetic.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import { writeTone } from '../../dsp/phasor.js';
import { resample, resamplingReach } from '../../dsp/resample.js';
import type { Draws } from '../draws.js';
import type { Station, StationSettings } from './station.js';

/** A recording in memory, scaled to a mean power of 1. */
export interface Background {
  readonly samples: Iq;
  readonly sampleRateHz: number;
}

/** The recordings that a spec names, by `backgroundKey`. */
export type Backgrounds = ReadonlyMap<string, Background>;

export function backgroundKey({ path, rate }: { readonly path: string; readonly rate?: number }): string {
  return rate === undefined ? path : `${path} at ${rate} Hz`;
}

export class Playback implements Station {
  private readonly start: number;
  private readonly phaseCycles: number;

  constructor(
    private readonly background: Background,
    private readonly settings: StationSettings,
    draws: Draws,
  ) {
    const random = draws.stream('playback');
    this.start = random.integer(0, sampleCount(background.samples) - 1);
    this.phaseCycles = random.uniform();
  }

  addTo(out: Iq, first: number): void {
    const step = this.background.sampleRateHz / this.settings.sampleRateHz;
    const count = sampleCount(out);
    if (step === 1) {
      addInto(out, this.tuned(this.looped(first, count), first, this.settings.sampleRateHz));
      return;
    }
    const reach = resamplingReach(step);
    const from = Math.floor(first * step) - reach;
    const input = this.looped(from, Math.ceil(count * step) + 2 * reach + 2);
    const samples = new Float32Array(out.length);
    // Tuning at the higher of the two rates keeps the wanted band from wrapping round.
    if (step > 1) this.tuned(input, from, this.background.sampleRateHz);
    resample(input, first * step - from, step, samples);
    addInto(out, step > 1 ? samples : this.tuned(samples, first, this.settings.sampleRateHz));
  }

  private looped(first: number, count: number): Iq {
    const { samples } = this.background;
    const length = sampleCount(samples);
    const copy = new Float32Array(2 * count);
    for (let filled = 0; filled < count; ) {
      const from = (((this.start + first + filled) % length) + length) % length;
      const run = sliceIq(samples, from, from + count - filled);
      copy.set(run, 2 * filled);
      filled += sampleCount(run);
    }
    return copy;
  }

  private tuned(samples: Iq, first: number, sampleRateHz: number): Iq {
    const cyclesPerSample = this.settings.carrierHz / sampleRateHz;
    const carrier = new Float32Array(samples.length);
    writeTone(carrier, cyclesPerSample, this.phaseCycles + first * cyclesPerSample, Math.sqrt(this.settings.power));
    multiplyBy(samples, carrier);
    return samples;
  }
}
