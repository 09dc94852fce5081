/**
 * A blind search for the one pulse in a short capture: its bands from the periodogram, then its time from the power
 * in those bands, then its bands again from that time alone.
 */
import { fftSize, spectrumOf } from '../fft.js';
import { energyOf, type Iq, powerOf, sampleCount, sliceIq } from '../iq.js';
import { powerSpectrogram } from '../stft.js';
import { zoomSpectrum } from '../zoom.js';
import { type Band, peelBands, signalBands, spanOf } from './bands.js';
import { type Box, type FoundBox, foldBox, wholeBox } from './box.js';
import { noiseFloor, surveyShape } from './noise-floor.js';
import { bestRun } from './runs.js';

/** A band is widened until it resolves the pulse's length into this many steps. */
const TIME_STEPS = 16;
/** A pulse shorter than this share of the stretch searched is searched again on its own, with less noise. */
const REGATE_BELOW = 0.5;
const MAX_ROUNDS = 3;
/** Above this score the first box is almost always right, and no other is offered. */
const CLEAR_SCORE = 60;
const RIVAL_BANDS = 2;
/** A cell of noise passes the log of the number of cells by this much once in 150 captures. */
const BRIGHT_CELL_MARGIN = 5;
/** Beyond these powers, squares of squares leave single precision. */
const SAFE_POWER = [1e-12, 1e12] as const;

interface Search {
  readonly samples: Iq;
  readonly spectrum: Iq;
  readonly noisePower: number;
}

interface Span {
  readonly first: number;
  readonly end: number;
}

/** When the pulse is on, by the power in its bands. `length` is what is known of its length so far. */
function timeOf(
  { samples, spectrum, noisePower }: Search,
  bands: readonly Band[],
  length: number,
): Span & { score: number } {
  const size = sampleCount(spectrum);
  const widened = bands.map(({ low, high, score }) => {
    const margin = Math.max(0.1 * (high - low), (TIME_STEPS / length - (high - low)) / 2);
    return { low: low - margin, high: high + margin, score };
  });
  const kept = new Float32Array(spectrum.length);
  const isKept = new Uint8Array(size);
  let keptBins = 0;
  for (const { low, high } of widened) {
    const first = Math.ceil((low - Math.floor(low)) * size);
    for (let step = 0; step < Math.min(1, high - low) * size; step++) {
      const bin = (first + step) % size;
      keptBins += 1 - isKept[bin];
      isKept[bin] = 1;
      kept[2 * bin] = spectrum[2 * bin];
      kept[2 * bin + 1] = spectrum[2 * bin + 1];
    }
  }
  const { low, high } = spanOf(widened);
  const zoomed = zoomSpectrum(kept, (low + high) / 2, Math.min(1, 1.3 * (high - low)));
  const values = powerOf(sliceIq(zoomed.samples, 0, Math.ceil(sampleCount(samples) * zoomed.rate)));
  const bandShare = keptBins / size;
  for (let index = 0; index < values.length; index++) values[index] /= noisePower * bandShare;
  const run = bestRun({ values, independence: Math.min(1, bandShare / zoomed.rate), circular: false });
  return {
    first: Math.max(0, Math.ceil((run.outerFirst - 0.5) / zoomed.rate)),
    end: run.outerEnd === values.length ? sampleCount(samples) : Math.ceil((run.outerEnd - 0.5) / zoomed.rate),
    score: run.score,
  };
}

function bandsDuring({ samples, noisePower }: Search, { first, end }: Span): Band[] {
  return signalBands(
    spectrumOf(sliceIq(samples, first, end), fftSize(Math.max(16, end - first))),
    end - first,
    noisePower,
  );
}

/** Alternates between time and frequency, from bands found in a stretch of the given length. */
function settle(search: Search, firstBands: readonly Band[], firstLength: number): FoundBox {
  let bands = firstBands;
  let length = firstLength;
  let time = timeOf(search, bands, length);
  for (let round = 1; round < MAX_ROUNDS && time.end - time.first < REGATE_BELOW * length; round++) {
    length = time.end - time.first;
    // Look a little to each side: a box on part of a sweep then grows along it.
    const margin = Math.ceil(length / 4);
    bands = bandsDuring(search, {
      first: Math.max(0, time.first - margin),
      end: Math.min(sampleCount(search.samples), time.end + margin),
    });
    time = timeOf(search, bands, length);
  }
  const { low, high } = spanOf(bands);
  const placesInBand = Math.log(1 / (high - low));
  return { ...foldBox({ ...time, low, high }), score: time.score - placesInBand, noisePower: search.noisePower };
}

/** Times at which a pulse too short to show in the whole capture's periodogram may lie. */
function briefSpans(power: Float32Array, survey: Float32Array, bins: number, noisePower: number): Span[] {
  const spans: Span[] = [];
  const run = bestRun({ values: power.map((value) => value / noisePower), independence: 1, circular: false }, 4);
  if (run.score > BRIGHT_CELL_MARGIN) spans.push(run);
  let brightest = 0;
  for (let cell = 1; cell < survey.length; cell++) if (survey[cell] > survey[brightest]) brightest = cell;
  if (survey[brightest] / noisePower > Math.log(survey.length) + BRIGHT_CELL_MARGIN) {
    const middle = Math.round(((Math.floor(brightest / bins) + 0.5) * power.length * bins) / survey.length);
    spans.push({ first: Math.max(0, middle - 2 * bins), end: Math.min(power.length, middle + 2 * bins) });
  }
  return spans;
}

function overlaps(a: Box, b: Box): boolean {
  const shared = Math.min(a.high, b.high) - Math.max(a.low, b.low);
  return shared > 0.5 * Math.max(a.high - a.low, b.high - b.low);
}

/**
 * Where the pulse may lie, best first: in noise, clean, or filling the capture. There is always at least one box; its
 * score says whether it is more than noise. If the best is in doubt, rivals follow, and last the whole capture.
 */
export function findBoxes(samples: Iq, maxBoxes = Infinity): FoundBox[] {
  const count = sampleCount(samples);
  const meanPower = energyOf(samples) / count;
  if (!(meanPower > 0 && meanPower < Infinity)) return [{ ...wholeBox(count), score: 0, noisePower: Number.MIN_VALUE }];
  if (meanPower < SAFE_POWER[0] || meanPower > SAFE_POWER[1]) {
    const rescaled = samples.map((value) => value / Math.sqrt(meanPower));
    return findBoxes(rescaled, maxBoxes).map((box) => ({ ...box, noisePower: box.noisePower * meanPower }));
  }

  const power = powerOf(samples);
  const shape = surveyShape(samples);
  const survey = powerSpectrogram(samples, shape, undefined, 1);
  const noisePower = noiseFloor(power, survey, shape);
  const search = { samples, noisePower, spectrum: spectrumOf(samples, fftSize(Math.max(16, count))) };

  const boxes = [settle(search, signalBands(search.spectrum, count, noisePower), count)];
  if (boxes[0].score < CLEAR_SCORE || boxes[0].end - boxes[0].first < REGATE_BELOW * count) {
    for (const span of briefSpans(power, survey, shape.bins, noisePower)) {
      boxes.push(settle(search, bandsDuring(search, span), span.end - span.first));
    }
    boxes.sort((a, b) => b.score - a.score);
  }
  if (boxes[0].score >= CLEAR_SCORE || maxBoxes === 1) return boxes.slice(0, 1);

  let rivals = 0;
  for (const band of peelBands(search.spectrum, count, noisePower)) {
    boxes.push(settle(search, [band], count));
    if (++rivals > RIVAL_BANDS) break;
  }
  const distinct = boxes.filter(
    (box, index) => box.score > 0 && !boxes.slice(0, index).some((earlier) => overlaps(earlier, box)),
  );
  return [...distinct, { ...wholeBox(count), score: 0, noisePower }].slice(0, maxBoxes);
}
