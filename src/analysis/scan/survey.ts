/** The only pass over every sample of a long recording: its power on three coarse grids, as cheaply as can be. */
import { fft } from '../../dsp/fft.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';

/** Frames have no window and do not overlap: leakage can only cause a closer look, and no energy is lost. */
export const FRAME = 256;
export const BINS_PER_GROUP = 4;
export const GROUPS = FRAME / BINS_PER_GROUP;
export const FRAMES_PER_BLOCK = 16;
export const BLOCK = FRAME * FRAMES_PER_BLOCK;
export const BLOCKS_PER_CHUNK = 64;
export const CHUNK = BLOCK * BLOCKS_PER_CHUNK;
/** Samples in one step of the envelope. */
export const STEP = 8;

/** Mean power in one chunk. White noise of power 1 gives 1 on each grid. Bins start at DC. */
export class Survey {
  /** By step of time. */
  readonly envelope = new Float32Array(CHUNK / STEP);
  /** By frame, then by group of bins. */
  readonly groups = new Float32Array((CHUNK / FRAME) * GROUPS);
  /** By block, then by bin. */
  readonly spectra = new Float32Array(BLOCKS_PER_CHUNK * FRAME);
  frames = 0;

  /** Takes one frame. Powers are multiplied by `gain`, to keep them within single precision. */
  add(frame: Iq, gain: number): void {
    writeEnvelope(frame, this.envelope, this.frames * (FRAME / STEP), gain / STEP);
    fft(frame);
    const row = Math.floor(this.frames / FRAMES_PER_BLOCK) * FRAME;
    addPowers(frame, this.groups, this.frames * GROUPS, this.spectra, row, gain / FRAME);
    this.frames++;
  }

  clear(): void {
    this.spectra.fill(0);
    this.frames = 0;
  }
}

function writeEnvelope(frame: Iq, envelope: Float32Array, at: number, scale: number): void {
  for (let index = 0, step = at; index < 2 * FRAME; index += 2 * STEP, step++) {
    let even = 0;
    let odd = 0;
    for (let offset = index; offset < index + 2 * STEP; offset += 4) {
      even += frame[offset] * frame[offset] + frame[offset + 1] * frame[offset + 1];
      odd += frame[offset + 2] * frame[offset + 2] + frame[offset + 3] * frame[offset + 3];
    }
    envelope[step] = (even + odd) * scale;
  }
}

function addPowers(
  spectrum: Iq,
  groups: Float32Array,
  at: number,
  spectra: Float32Array,
  row: number,
  scale: number,
): void {
  const groupScale = scale / BINS_PER_GROUP;
  const blockScale = scale / FRAMES_PER_BLOCK;
  for (let index = 0, group = at, bin = row; index < 2 * FRAME; index += 8, group++, bin += 4) {
    const first = spectrum[index] * spectrum[index] + spectrum[index + 1] * spectrum[index + 1];
    const second = spectrum[index + 2] * spectrum[index + 2] + spectrum[index + 3] * spectrum[index + 3];
    const third = spectrum[index + 4] * spectrum[index + 4] + spectrum[index + 5] * spectrum[index + 5];
    const fourth = spectrum[index + 6] * spectrum[index + 6] + spectrum[index + 7] * spectrum[index + 7];
    groups[group] = (first + second + (third + fourth)) * groupScale;
    spectra[bin] += first * blockScale;
    spectra[bin + 1] += second * blockScale;
    spectra[bin + 2] += third * blockScale;
    spectra[bin + 3] += fourth * blockScale;
  }
}

/** Cuts blocks of any length into frames, and gives out a survey for each full chunk. */
export class Surveyor {
  private readonly frame = new Float32Array(2 * FRAME);
  private filled = 0;
  private gain = 0;
  private survey = new Survey();
  private readonly spare: Survey[] = [];

  add(block: Iq): Survey[] {
    const full: Survey[] = [];
    this.gain ||= 1 / (block.find((value) => value !== 0) ?? Infinity) ** 2;
    for (let first = 0; first < sampleCount(block); ) {
      const count = Math.min(FRAME - this.filled, sampleCount(block) - first);
      this.frame.set(sliceIq(block, first, first + count), 2 * this.filled);
      first += count;
      this.filled = (this.filled + count) % FRAME;
      if (this.filled > 0) break;
      this.survey.add(this.frame, this.gain);
      if (this.survey.frames * FRAME < CHUNK) continue;
      full.push(this.survey);
      this.survey = this.spare.pop() ?? new Survey();
    }
    return full;
  }

  /** Hands back a survey that has been read, for its memory to be used again. */
  recycle(survey: Survey): void {
    survey.clear();
    this.spare.push(survey);
  }

  /** The survey of the whole frames since the last full chunk. */
  get unfinished(): Survey {
    return this.survey;
  }
}
