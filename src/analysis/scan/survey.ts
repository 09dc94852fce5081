/** The only pass over every sample of a long recording: its power on three coarse grids, as cheaply as can be. */
import { peakComponentOf } from '../../dsp/arithmetic.js';
import { fft } from '../../dsp/fft.js';
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';

/** Frames have no window and do not overlap: leakage can only cause a closer look, and no energy is lost. */
export const FRAME = 256;
export const BINS_PER_GROUP = 8;
export const GROUPS = FRAME / BINS_PER_GROUP;
export const FRAMES_PER_BLOCK = 16;
export const BLOCK = FRAME * FRAMES_PER_BLOCK;
export const BLOCKS_PER_CHUNK = 64;
export const CHUNK = BLOCK * BLOCKS_PER_CHUNK;
/** Samples in one step of the envelope. */
export const STEP = 8;

/** The loops below run on arrays of the module's own, whose size and place the engine can then take as constant. */
const frame = new Float32Array(2 * FRAME);
const blockEnvelope = new Float32Array(BLOCK / STEP);
const blockGroups = new Float32Array(FRAMES_PER_BLOCK * GROUPS);
const blockSpectrum = new Float64Array(FRAME);

function writeEnvelope(row: number, scale: number): void {
  for (let step = 0; step < FRAME / STEP; step++) {
    const at = 2 * STEP * step;
    const first = powerAt(at) + powerAt(at + 2) + (powerAt(at + 4) + powerAt(at + 6));
    const second = powerAt(at + 8) + powerAt(at + 10) + (powerAt(at + 12) + powerAt(at + 14));
    blockEnvelope[row * (FRAME / STEP) + step] = (first + second) * scale;
  }
}

/** Adds the power of a bin to the block's spectrum, and returns it. */
const addBin = (bin: number): number => {
  const power = powerAt(2 * bin);
  blockSpectrum[bin] += power;
  return power;
};

function addPowers(row: number, scale: number): void {
  for (let group = 0; group < GROUPS; group++) {
    const bin = BINS_PER_GROUP * group;
    const first = addBin(bin) + addBin(bin + 1) + (addBin(bin + 2) + addBin(bin + 3));
    const second = addBin(bin + 4) + addBin(bin + 5) + (addBin(bin + 6) + addBin(bin + 7));
    blockGroups[row * GROUPS + group] = (first + second) * scale;
  }
}

const powerAt = (at: number): number => frame[at] * frame[at] + frame[at + 1] * frame[at + 1];

/** Mean power in one chunk. White noise of power 1 gives 1 on each grid. Bins start at DC. */
export class Survey {
  /** By step of time. */
  readonly envelope = new Float32Array(CHUNK / STEP);
  /** By frame, then by group of bins. */
  readonly groups = new Float32Array((CHUNK / FRAME) * GROUPS);
  /** By block, then by bin. */
  readonly spectra = new Float32Array(BLOCKS_PER_CHUNK * FRAME);
  frames = 0;

  /** Takes a block, or at the very end its whole frames. Powers are multiplied by `gain`, to fit single precision. */
  add(block: Iq, gain: number): void {
    const rows = Math.floor(sampleCount(block) / FRAME);
    blockSpectrum.fill(0);
    for (let row = 0; row < rows; row++) {
      frame.set(sliceIq(block, row * FRAME, (row + 1) * FRAME));
      writeEnvelope(row, gain / STEP);
      fft(frame);
      addPowers(row, gain / FRAME / BINS_PER_GROUP);
    }
    for (let bin = 0; bin < FRAME; bin++) blockSpectrum[bin] *= gain / BLOCK;
    this.envelope.set(blockEnvelope, this.frames * (FRAME / STEP));
    this.groups.set(blockGroups, this.frames * GROUPS);
    this.spectra.set(blockSpectrum, (this.frames / FRAMES_PER_BLOCK) * FRAME);
    this.frames += rows;
  }
}

/** Cuts runs of samples of any length into blocks, and gives out a survey for each full chunk. */
export class Surveyor {
  private readonly partBlock = new Float32Array(2 * BLOCK);
  private filled = 0;
  private gain = 0;
  private survey = new Survey();
  private readonly spare: Survey[] = [];

  add(samples: Iq): Survey[] {
    const full: Survey[] = [];
    if (this.gain === 0) {
      const peak = peakComponentOf(samples);
      if (peak > 0) this.gain = peak ** -2;
    }
    for (let first = 0; first < sampleCount(samples); ) {
      let block = sliceIq(samples, first, first + BLOCK - this.filled);
      first += sampleCount(block);
      if (sampleCount(block) < BLOCK) {
        this.partBlock.set(block, 2 * this.filled);
        this.filled = (this.filled + sampleCount(block)) % BLOCK;
        if (this.filled > 0) break;
        block = this.partBlock;
      }
      this.survey.add(block, this.gain);
      if (this.survey.frames * FRAME < CHUNK) continue;
      full.push(this.survey);
      this.survey = this.spare.pop() ?? new Survey();
    }
    return full;
  }

  /** Hands back a survey that has been read, for its memory to be used again. */
  recycle(survey: Survey): void {
    survey.frames = 0;
    this.spare.push(survey);
  }

  /** The survey of the whole frames since the last full chunk. */
  finish(): Survey {
    this.survey.add(sliceIq(this.partBlock, 0, this.filled), this.gain);
    return this.survey;
  }
}
