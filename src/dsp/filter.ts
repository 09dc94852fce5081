/** Low-pass filtering by a windowed sinc. */
import { multiplyBy } from './arithmetic.js';
import { fft, fftSize, inverseFft, spectrumOf } from './fft.js';
import { type Iq, sampleCount, sliceIq } from './iq.js';

/** A Blackman window gives 74 dB of rejection, over a transition this many cycles wide across its whole length. */
const BLACKMAN_TRANSITION = 5.5;
/** The edges take this share of the band's width. */
const TRANSITION_SHARE = 0.1;
/** A band too narrow for this many taps either side gets softer edges. */
const MAX_REACH = 2 ** 17;
const MIN_FFT_SIZE = 1024;

export function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

/** The response, `offset` samples from its middle, of a filter `width` cycles per sample wide that ends at `reach`. */
export function lowPassTap(offset: number, width: number, reach: number): number {
  const cosine = Math.cos((Math.PI * offset) / reach);
  const blackman = 0.34 + 0.5 * cosine + 0.16 * cosine * cosine;
  return Math.abs(offset) >= reach ? 0 : width * sinc(width * offset) * blackman;
}

/** Keeps `±width / 2` cycles per sample, 6 dB down at those edges, with no delay. It works by overlap-save. */
export class LowPass {
  /** How many samples either side of an output sample it needs. */
  readonly reach: number;
  private readonly response: Iq;

  constructor(width: number) {
    this.reach = Math.min(MAX_REACH, Math.ceil(BLACKMAN_TRANSITION / (2 * TRANSITION_SHARE * width)));
    const size = fftSize(Math.max(MIN_FFT_SIZE, 6 * this.reach));
    const taps = new Float32Array(2 * (2 * this.reach + 1));
    let sum = 0;
    for (let tap = 0; tap <= 2 * this.reach; tap++) {
      taps[2 * tap] = lowPassTap(tap - this.reach, width, this.reach);
      sum += taps[2 * tap];
    }
    this.response = spectrumOf(
      taps.map((tap) => tap / (sum * size)),
      size,
    );
  }

  /** `input` has `reach` more samples than `out` at each end. */
  apply(input: Iq, out: Iq): void {
    const frame = new Float32Array(this.response.length);
    const overlap = 2 * this.reach;
    const hop = sampleCount(frame) - overlap;
    for (let first = 0; first < sampleCount(out); first += hop) {
      const count = Math.min(hop, sampleCount(out) - first);
      frame.fill(0, 2 * (count + overlap)).set(sliceIq(input, first, first + count + overlap));
      fft(frame);
      multiplyBy(frame, this.response);
      inverseFft(frame);
      out.set(sliceIq(frame, overlap, overlap + count), 2 * first);
    }
  }
}
