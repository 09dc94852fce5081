/** One pass over a stream of any length, in fixed memory, that keeps what a picture of it needs. */
import { type Iq, type Receiver, sampleCount, sliceIq } from '../dsp/iq.js';
import { powerSpectrogram } from '../dsp/stft.js';
import { ROWS, rowEdgesHz, type Spectrogram, spectrogramOf } from './spectrogram.js';

export interface Overview {
  /** Of a long stream, each cell is the most that it held in its time, so that one short pulse still shows. */
  readonly spectrogram: Spectrogram;
  /** The mean power in each row. */
  readonly meanSpectrum: Float64Array;
  /** The highest and the mean power of the samples in each column. */
  readonly peakPower: Float32Array;
  readonly meanPower: Float32Array;
  readonly sampleCount: number;
}

const HOP = ROWS / 2;
/** A stream no longer than this is drawn from all its samples at once, with a window that suits it. */
const CHUNK_FRAMES = 1024;
const CHUNK_SAMPLES = CHUNK_FRAMES * HOP;
/** Frames at the end of a chunk whose windows reach into the next. */
const OVERLAP_FRAMES = 1;
/** When this many slices are full, neighbours merge. It is several for each column, which keeps columns even. */
const MOST_SLICES = 8192;

/** Statistics of equal slices of time, which double in length as often as they must. */
class Slices {
  readonly cells = new Float32Array(MOST_SLICES * ROWS);
  readonly peaks = new Float32Array(MOST_SLICES);
  readonly energies = new Float64Array(MOST_SLICES);
  readonly counts = new Float64Array(MOST_SLICES);
  readonly rowSums = new Float64Array(ROWS);
  frames = 0;
  framesPerSlice = 1;

  add(spectrum: Float32Array, samples: Iq): void {
    if (this.frames === MOST_SLICES * this.framesPerSlice) this.halve();
    const slice = Math.floor(this.frames++ / this.framesPerSlice);
    const { cells, rowSums } = this;
    for (let row = 0, cell = slice * ROWS; row < ROWS; row++, cell++) {
      rowSums[row] += spectrum[row];
      if (spectrum[row] > cells[cell]) cells[cell] = spectrum[row];
    }
    const { peak, energy } = levelsOf(samples);
    this.peaks[slice] = Math.max(this.peaks[slice], peak);
    this.energies[slice] += energy;
    this.counts[slice] += sampleCount(samples);
  }

  /** Merges the first `used` slices into `kept`, each going where its middle lies. `used` may be a fraction. */
  merge(used: number, kept: number): void {
    const { cells, peaks, energies, counts } = this;
    for (let from = 0; from < used; from++) {
      const to = Math.min(kept - 1, Math.floor(((from + 0.5) * kept) / used));
      if (to === from) continue;
      for (let row = 0; row < ROWS; row++) {
        cells[to * ROWS + row] = Math.max(cells[to * ROWS + row], cells[from * ROWS + row]);
      }
      peaks[to] = Math.max(peaks[to], peaks[from]);
      energies[to] += energies[from];
      counts[to] += counts[from];
      cells.fill(0, from * ROWS, (from + 1) * ROWS);
      peaks[from] = energies[from] = counts[from] = 0;
    }
  }

  private halve(): void {
    this.merge(MOST_SLICES, MOST_SLICES / 2);
    this.framesPerSlice *= 2;
  }
}

function levelsOf(samples: Iq): { peak: number; energy: number } {
  let [peak, energy] = [0, 0];
  for (let index = 0; index < samples.length; index += 2) {
    const power = samples[index] * samples[index] + samples[index + 1] * samples[index + 1];
    energy += power;
    if (power > peak) peak = power;
  }
  return { peak, energy };
}

/** The overview of a short stream. `samplesOf` gives the samples of a column. */
function summarise(spectrogram: Spectrogram, count: number, samplesOf: (column: number) => Iq): Overview {
  const { columns, rows, values } = spectrogram.grid;
  const meanSpectrum = new Float64Array(rows);
  for (let cell = 0; cell < values.length; cell++) meanSpectrum[cell % rows] += values[cell] / columns;
  const [peakPower, meanPower] = [new Float32Array(columns), new Float32Array(columns)];
  for (let column = 0; column < columns; column++) {
    const samples = samplesOf(column);
    const { peak, energy } = levelsOf(samples);
    peakPower[column] = peak;
    meanPower[column] = energy / sampleCount(samples);
  }
  return { spectrogram, meanSpectrum, peakPower, meanPower, sampleCount: count };
}

export class OverviewBuilder {
  /** It starts with the last frames of the chunk before. */
  private readonly chunk = new Float32Array(2 * CHUNK_SAMPLES);
  private readonly spectra = new Float32Array(CHUNK_FRAMES * ROWS);
  private slices: Slices | undefined;
  private held = 0;
  private total = 0;

  constructor(
    private readonly receiver: Receiver,
    private readonly columns: number,
    private readonly startS = 0,
  ) {}

  push(block: Iq): void {
    for (let first = 0; first < sampleCount(block); ) {
      if (this.held === CHUNK_SAMPLES) {
        this.analyse(CHUNK_FRAMES - OVERLAP_FRAMES);
        this.chunk.copyWithin(0, 2 * (CHUNK_SAMPLES - 2 * OVERLAP_FRAMES * HOP));
        this.held = 2 * OVERLAP_FRAMES * HOP;
      }
      const piece = sliceIq(block, first, first + CHUNK_SAMPLES - this.held);
      this.chunk.set(piece, 2 * this.held);
      this.held += sampleCount(piece);
      first += sampleCount(piece);
    }
    this.total += sampleCount(block);
  }

  finish(): Overview {
    const { receiver, startS, total } = this;
    if (!this.slices) {
      const samples = sliceIq(this.chunk, 0, total);
      const spectrogram = spectrogramOf({ ...receiver, samples }, { startS, columns: this.columns });
      const edge = (column: number): number => Math.floor((column * total) / this.columns);
      const samplesOf = (column: number): Iq =>
        sliceIq(samples, edge(column), Math.max(edge(column) + 1, edge(column + 1)));
      return summarise(spectrogram, total, samplesOf);
    }
    this.chunk.fill(0, 2 * this.held);
    const slices = this.analyse(Math.ceil(this.held / HOP));
    const used = slices.frames / slices.framesPerSlice;
    const columns = Math.min(this.columns, Math.floor(used));
    slices.merge(used, columns);
    return {
      spectrogram: {
        grid: { columns, rows: ROWS, values: slices.cells.slice(0, columns * ROWS) },
        timeS: [startS, startS + total / receiver.sampleRateHz],
        frequencyHz: rowEdgesHz(receiver),
      },
      meanSpectrum: slices.rowSums.map((sum) => sum / slices.frames),
      peakPower: slices.peaks.slice(0, columns),
      meanPower: new Float32Array(columns).map((_, column) => slices.energies[column] / slices.counts[column]),
      sampleCount: total,
    };
  }

  private analyse(endFrame: number): Slices {
    const firstFrame = this.slices ? OVERLAP_FRAMES : 0;
    this.slices ??= new Slices();
    powerSpectrogram(this.chunk, { frames: CHUNK_FRAMES, bins: ROWS, window: ROWS }, this.spectra);
    for (let frame = firstFrame; frame < endFrame; frame++) {
      const samples = sliceIq(this.chunk, frame * HOP, Math.min(this.held, (frame + 1) * HOP));
      this.slices.add(this.spectra.subarray(frame * ROWS, (frame + 1) * ROWS), samples);
    }
    return this.slices;
  }
}
