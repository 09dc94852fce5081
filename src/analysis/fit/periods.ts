/** The period of a waveform that repeats, from its autocorrelation. */
import { fftSize, spectrumOf } from '../../dsp/fft.js';
import { type Iq, powerOf, sampleCount, sliceIq } from '../../dsp/iq.js';
import { zoomSpectrum } from '../../dsp/zoom.js';
import { clamp, type Scope } from './candidate.js';

export interface Period {
  readonly period: number;
  readonly value: number;
}

/** Beyond this share of the pulse, too little of it overlaps itself. */
const LONGEST_LAG = 0.7;
/** A sweep has at least this many cycles of its band in a period. */
const SHORTEST_LAG_CYCLES = 4;
const PEAKS = 12;
/** The strongest peak may be any of the first few multiples. */
const MULTIPLES = [1, 2, 3, 4, 5];
/** A multiple counts against a period unless it reaches this level over chance, and this share of the best peak. */
const CHANCE_LEVEL = 1.5;
const PEAK_SHARE = 0.2;

/** The squared autocorrelation in the scope's band, scaled so that chance gives 1, with its lags per sample. */
function correlationOf(samples: Iq, scope: Scope): { levels: Float32Array; rate: number } {
  const [first, end] = [scope.start, scope.end].map((time) => clamp(Math.round(time), 0, sampleCount(samples)));
  const length = Math.max(16, end - first);
  const spectrum = spectrumOf(sliceIq(samples, first, end), fftSize((1 + LONGEST_LAG) * length));
  const size = sampleCount(spectrum);
  for (let bin = 0; bin < size; bin++) {
    const offset = bin / size - scope.center;
    const isInBand = Math.abs(offset - Math.round(offset)) <= scope.width / 2;
    spectrum[2 * bin] = isInBand ? (spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2) / length - 1 : 0;
    spectrum[2 * bin + 1] = 0;
  }
  const zoomed = zoomSpectrum(spectrum, scope.center, Math.min(1, 3 * scope.width));
  const { rate } = zoomed;
  const levels = powerOf(sliceIq(zoomed.samples, 0, Math.floor(LONGEST_LAG * length * rate)));
  levels.fill(0, 0, Math.ceil((SHORTEST_LAG_CYCLES * rate) / scope.width));
  let mean = 0;
  for (let lag = 0; lag < levels.length; lag++) {
    levels[lag] /= length - lag / rate;
    mean += levels[lag] / levels.length;
  }
  return { levels: levels.map((level) => level / mean), rate };
}

/** The likeliest periods, best first. */
export function findPeriods(samples: Iq, scope: Scope): Period[] {
  const { levels, rate } = correlationOf(samples, scope);
  const peaks: { lag: number; level: number }[] = [];
  for (let lag = 1; lag < levels.length - 1; lag++) {
    const [below, level, above] = [levels[lag - 1], levels[lag], levels[lag + 1]];
    if (level < 3 || level <= below || level < above || below === 0) continue;
    peaks.push({ lag: lag + (above - below) / (2 * (2 * level - below - above)), level });
  }
  const strongest = peaks.sort((a, b) => b.level - a.level).slice(0, PEAKS);
  const expected = Math.max(CHANCE_LEVEL, PEAK_SHARE * (strongest[0]?.level ?? 0));
  const periods = strongest.flatMap(({ lag }) =>
    MULTIPLES.map((multiple) => lag / multiple)
      .filter((period) => period > (SHORTEST_LAG_CYCLES * rate) / scope.width)
      .map((period) => {
        let [sum, value] = [0, -Infinity];
        for (let at = period; at < levels.length - 1; at += period) {
          sum += levels[Math.round(at)] - expected;
          value = Math.max(value, sum);
        }
        return { period: period / rate, value };
      }),
  );
  return periods
    .sort((a, b) => b.value - a.value)
    .filter(
      ({ period }, index) => !periods.slice(0, index).some((other) => Math.abs(other.period / period - 1) < 0.004),
    );
}
