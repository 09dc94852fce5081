/** What the network sees of a capture. Training and parsing both come through here. */

import type { Frame } from '../compiler/backward/levels.js';
import { fftSize, spectrumOf } from '../dsp/fft.js';
import type { Box } from '../dsp/find/box.js';
import { type Capture, type Iq, sampleCount, sliceIq } from '../dsp/iq.js';
import { powerSpectrogram } from '../dsp/stft.js';
import { zoomSpectrum } from '../dsp/zoom.js';

export interface View {
  readonly frames: number;
  readonly bins: number;
  /** The window's length, in units of √n for n samples. At 1 a cell is the same share of the time as of the band. */
  readonly window: number;
}

export interface FrontEnd {
  /** Whether the picture is of the pulse's box, with values relative to it, or of the whole capture. */
  readonly zoom: boolean;
  readonly views: readonly View[];
}

/** A short window follows fast sweeps and chip edges, and a long one parts close tones. */
export const ZOOM_FRONT_END: FrontEnd = {
  zoom: true,
  views: [
    { frames: 256, bins: 32, window: 0.32 },
    { frames: 64, bins: 64, window: 1.15 },
    { frames: 32, bins: 128, window: 3.5 },
  ],
};

/** The Sig2text paper's: one picture of the whole band. It gives no size; 256 points a frame is ours. */
export const WHOLE_FRONT_END: FrontEnd = { zoom: false, views: [{ frames: 128, bins: 256, window: 2.3 }] };

export const CONTEXT_SIZE = 4;

export interface Picture {
  /** The views' magnitudes, one view after another. */
  readonly image: Float32Array;
  /** What the image does not show: the time-bandwidth product, and how much of its band was sampled. */
  readonly context: Float32Array;
  readonly frame: Frame;
}

/** The picture is this much wider than the box, so that it shows a phase code's sidelobes and forgives a tight box. */
const BAND_MARGIN = 1.6;
/** And longer by this share at each end. */
const TIME_MARGIN = 0.12;
/** Even a plain tone is seen with this many samples, or its edges and any few chips would be a blur. */
const MIN_SAMPLES = 80;
/** The zoom's filter is circular; this much padding keeps its ringing from wrapping round. */
const PADDING = 1.04;
const MIN_WINDOW = 3;
/** The mean magnitude of noise of unit power. */
const NOISE_MAGNITUDE = Math.sqrt(Math.PI) / 2;
/** Absolute values are in hundredths of the sample rate and hundreds of samples: MHz and µs at the paper's rate. */
const ABSOLUTE_UNIT = 100;

/** The samples and the band, in cycles per sample, that the picture of a box covers at least. */
export function surroundOf(box: Box, count: number): Box {
  const margin = Math.ceil(TIME_MARGIN * (box.end - box.first)) + 1;
  const first = Math.max(0, Math.floor(box.first) - margin);
  const end = Math.min(count, Math.ceil(box.end) + margin);
  const width = Math.max(Math.min(1, BAND_MARGIN * (box.high - box.low)), MIN_SAMPLES / (end - first));
  const center = (box.low + box.high) / 2;
  return { first, end, low: center - width / 2, high: center + width / 2 };
}

function zoomTo(capture: Capture, box: Box): { samples: Iq; frame: Frame } {
  const { samples, sampleRateHz, centerHz } = capture;
  const { first, end, low, high } = surroundOf(box, sampleCount(samples));
  const spectrum = spectrumOf(sliceIq(samples, first, end), fftSize(PADDING * (end - first) + 16));
  const zoomed = zoomSpectrum(spectrum, (low + high) / 2, high - low);
  const count = Math.round((end - first) * zoomed.rate);
  const frame = {
    centerHz: centerHz + (zoomed.center - Math.round(zoomed.center)) * sampleRateHz,
    widthHz: zoomed.rate * sampleRateHz,
    startS: first / sampleRateHz,
    durationS: count / zoomed.rate / sampleRateHz,
  };
  return { samples: sliceIq(zoomed.samples, 0, count), frame };
}

function wholeOf({ samples, sampleRateHz, centerHz }: Capture): { samples: Iq; frame: Frame } {
  return {
    samples,
    frame: { centerHz, widthHz: sampleRateHz / ABSOLUTE_UNIT, startS: 0, durationS: ABSOLUTE_UNIT / sampleRateHz },
  };
}

/** Scaled to unit mean power, whatever the capture's scale, and centred on the level of noise. */
function toMagnitudes(power: Float32Array): void {
  let sum = 0;
  for (let cell = 0; cell < power.length; cell++) sum += power[cell];
  const scale = sum > 0 ? power.length / sum : 0;
  for (let cell = 0; cell < power.length; cell++) power[cell] = Math.sqrt(power[cell] * scale) - NOISE_MAGNITUDE;
}

export function pictureOf(frontEnd: FrontEnd, capture: Capture, box: Box): Picture {
  const { samples, frame } = frontEnd.zoom ? zoomTo(capture, box) : wholeOf(capture);
  const count = sampleCount(samples);
  const image = new Float32Array(frontEnd.views.reduce((size, view) => size + view.frames * view.bins, 0));
  let offset = 0;
  for (const { frames, bins, window } of frontEnd.views) {
    const power = image.subarray(offset, offset + frames * bins);
    powerSpectrogram(samples, { frames, bins, window: Math.max(MIN_WINDOW, window * Math.sqrt(count)) }, power);
    toMagnitudes(power);
    offset += power.length;
  }
  const size = Math.log(count / 1000);
  const sampledShare = Math.min(1, capture.sampleRateHz / frame.widthHz);
  return { image, context: Float32Array.of(size / 2, Math.sin(2 * size), Math.cos(2 * size), 1 - sampledShare), frame };
}
