/** Sources and noise summed and passed through the receiver. Examples, waveforms and scenes are all made this way. */
import { dbToAmplitude, peakComponentOf } from '../dsp/arithmetic.js';
import { LowPass } from '../dsp/filter.js';
import { type Iq, sampleCount, sliceIq } from '../dsp/iq.js';
import type { Draws } from './draws.js';
import { addConstant, clip, type DrawnFrontEnd, quantise, unbalance } from './front-end.js';
import { BLOCK_SAMPLES } from './pulse.js';
import type { Source } from './source.js';

/** Each run of this many samples has its own noise stream, so that a window can start anywhere. */
const NOISE_BLOCK_SAMPLES = 2048;
const skippedNoise = new Float32Array(2 * NOISE_BLOCK_SAMPLES);

export interface MixSettings {
  readonly sampleRateHz: number;
  readonly sampleCount: number;
  readonly sources: readonly Source[];
  /** 0 for no noise. */
  readonly noisePower: number;
  readonly frontEnd: DrawnFrontEnd;
  readonly draws: Draws;
}

export class Mix {
  private readonly filter: LowPass | undefined;
  private fullScale: number | undefined;

  constructor(private readonly settings: MixSettings) {
    const { sampleRateHz, sources, noisePower, frontEnd } = settings;
    const width = (frontEnd.passband ?? sampleRateHz) / sampleRateHz;
    this.filter = width < 1 ? new LowPass(width) : undefined;
    if (frontEnd.clip !== undefined) {
      const strongest = sources.reduce((most, { power }) => Math.max(most, power), 0);
      this.fullScale = Math.sqrt(strongest + noisePower) * dbToAmplitude(frontEnd.clip);
    }
  }

  /** Fills `out` with the samples from number `first` on. */
  write(out: Iq, first: number): void {
    const { bits, clip: clipDb } = this.settings.frontEnd;
    this.writeAnalogue(out, first);
    if (bits === undefined && clipDb === undefined) return;
    const isWhole = first === 0 && sampleCount(out) === this.settings.sampleCount;
    this.fullScale ??= isWhole ? peakComponentOf(out) : this.findPeak();
    if (bits === undefined) clip(out, this.fullScale);
    else quantise(out, bits, this.fullScale);
  }

  private findPeak(): number {
    const total = this.settings.sampleCount;
    const block = new Float32Array(2 * BLOCK_SAMPLES);
    let peak = 0;
    for (let first = 0; first < total; first += BLOCK_SAMPLES) {
      const samples = sliceIq(block, 0, Math.min(BLOCK_SAMPLES, total - first));
      this.writeAnalogue(samples, first);
      peak = Math.max(peak, peakComponentOf(samples));
    }
    return peak;
  }

  private writeAnalogue(out: Iq, first: number): void {
    const { noisePower, frontEnd, draws } = this.settings;
    if (this.filter) {
      const input = new Float32Array(out.length + 4 * this.filter.reach);
      this.addAll(input, first - this.filter.reach);
      this.filter.apply(input, out);
    } else {
      this.addAll(out.fill(0), first);
    }
    const { iq_gain = 0, iq_phase = 0, dc } = frontEnd;
    if (iq_gain || iq_phase) unbalance(out, iq_gain, iq_phase);
    if (dc !== undefined) {
      addConstant(out, Math.sqrt(noisePower || 1) * dbToAmplitude(dc), draws.stream('dc phase').uniform());
    }
  }

  private addAll(blank: Iq, first: number): void {
    const { sources, noisePower, draws } = this.settings;
    for (const [index, source] of sources.entries()) source.addTo(blank, first, index === 0);
    if (noisePower === 0) return;
    const end = first + sampleCount(blank);
    for (let block = Math.floor(first / NOISE_BLOCK_SAMPLES); block * NOISE_BLOCK_SAMPLES < end; block++) {
      const from = block * NOISE_BLOCK_SAMPLES - first;
      const random = draws.stream('noise', block);
      if (from < 0) random.addNoise(sliceIq(skippedNoise, 0, -from), 0);
      random.addNoise(sliceIq(blank, Math.max(0, from), from + NOISE_BLOCK_SAMPLES), noisePower);
    }
  }
}
