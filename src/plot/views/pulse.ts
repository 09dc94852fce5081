/** The six views of one ideal pulse. Their work is bounded, however long or wide the pulse is. */
import { showQuantity } from '../../compiler/print-number.js';
import type { Pulse } from '../../compiler/pulse.js';
import { type Capture, powerToDb, sampleCount } from '../../dsp/iq.js';
import { writePulse } from '../../synth/pulse.js';
import type { Range } from '../axis.js';
import type { Figure } from '../figure.js';
import type { PanelOptions } from '../frame.js';
import { lineChart } from '../line-chart.js';
import { columnsFor, glanceAt, type Spectrogram, spectrogramOf, spectrogramPanel } from '../spectrogram.js';
import { ambiguityPanel } from './ambiguity.js';
import { autocorrelationPanel } from './autocorrelation.js';
import { type Baseband, basebandOf, spanOf, type WholePulse } from './baseband.js';
import { frequencyPanel, phasePanel } from './modulation.js';

export const PULSE_VIEWS = ['spectrogram', 'frequency', 'phase', 'spectrum', 'autocorrelation', 'ambiguity'] as const;
export type PulseView = (typeof PULSE_VIEWS)[number];

/** The silence shown at each end, as a share of the pulse. */
const MARGIN = 0.04;
const SPECTRUM_DEPTH_DB = 50;
/** Columns whose mean is the spectrum of a pulse too large to hold. */
const AVERAGED_COLUMNS = 4099;

function withMargins(whole: WholePulse): Capture {
  const margin = Math.round(MARGIN * sampleCount(whole.samples));
  const samples = new Float32Array(whole.samples.length + 4 * margin);
  samples.set(whole.samples, 2 * margin);
  return { ...whole, samples };
}

function glanceAtPulse({ pulse, centerHz, shownHz }: Baseband, columns: number): Spectrogram {
  const receiver = { centerHz, sampleRateHz: spanOf(shownHz) };
  return glanceAt(receiver, [0, pulse.pw], columns, ([fromS, toS], out) => {
    writePulse(pulse, { ...receiver, firstS: (fromS + toS - sampleCount(out) / receiver.sampleRateHz) / 2 }, out);
  });
}

function pulseSpectrogram(baseband: Baseband, options: PanelOptions = {}): Figure {
  const { pulse, whole, shownHz } = baseband;
  const spectrogram = whole
    ? spectrogramOf(withMargins(whole), { ...options, startS: -MARGIN * pulse.pw, bandHz: shownHz })
    : glanceAtPulse(baseband, columnsFor(options));
  return spectrogramPanel(spectrogram, { title: 'Spectrogram', ...options });
}

/** Energy in bins of equal width, the first and last of which have their centres at `centresHz`. */
function energySpectrum(baseband: Baseband): { energy: Float32Array; centresHz: Range } {
  if (baseband.whole) {
    const { energy, centerHz, sampleRateHz } = baseband.whole;
    const binHz = sampleRateHz / energy.length;
    const [first, last] = baseband.shownHz
      .map((hertz) => Math.round((hertz - centerHz) / binHz) + energy.length / 2)
      .map((bin) => Math.max(0, Math.min(energy.length - 1, bin)));
    const centreOf = (bin: number): number => centerHz + (bin - energy.length / 2) * binHz;
    return { energy: energy.subarray(first, last + 1), centresHz: [centreOf(first), centreOf(last)] };
  }
  const { grid, frequencyHz } = glanceAtPulse(baseband, AVERAGED_COLUMNS);
  const energy = new Float32Array(grid.rows);
  for (let cell = 0; cell < grid.values.length; cell++) energy[cell % grid.rows] += grid.values[cell];
  const halfRowHz = spanOf(frequencyHz) / grid.rows / 2;
  return { energy, centresHz: [frequencyHz[0] + halfRowHz, frequencyHz[1] - halfRowHz] };
}

/** The spectrum in dB from its peak, and the distance between its outermost half-power points. */
export function pulseSpectrumOf(baseband: Baseband): { hertz: Float64Array; db: Float32Array; halfPowerHz: number } {
  const { energy, centresHz } = energySpectrum(baseband);
  const binHz = spanOf(centresHz) / (energy.length - 1);
  const peak = energy.reduce((a, b) => Math.max(a, b));
  const edge = (inside: number, outside: number): number =>
    inside + (outside - inside) * ((energy[inside] - peak / 2) / (energy[inside] - (energy[outside] ?? 0)));
  const first = energy.findIndex((value) => value >= peak / 2);
  const last = energy.findLastIndex((value) => value >= peak / 2);
  return {
    hertz: new Float64Array(energy.length).map((_, bin) => centresHz[0] + bin * binHz),
    db: energy.map((value) => Math.max(-SPECTRUM_DEPTH_DB, powerToDb(value / peak))),
    halfPowerHz: binHz * (edge(last, last + 1) - edge(first, first - 1)),
  };
}

function spectrumPanel(baseband: Baseband, options: PanelOptions = {}): Figure {
  const { hertz, db, halfPowerHz } = pulseSpectrumOf(baseband);
  return lineChart({
    title: 'Spectrum',
    note: `${baseband.whole ? '' : 'about '}${showQuantity(halfPowerHz, 'frequency', 3)} at −3 dB`,
    ...options,
    x: { label: 'Frequency', unit: 'Hz' },
    y: { label: 'Power', unit: 'dB', range: [-SPECTRUM_DEPTH_DB, 2] },
    series: [{ x: hertz, y: db }],
  });
}

const PANELS: Record<PulseView, (baseband: Baseband, options: PanelOptions) => Figure> = {
  spectrogram: pulseSpectrogram,
  frequency: frequencyPanel,
  phase: phasePanel,
  spectrum: spectrumPanel,
  autocorrelation: autocorrelationPanel,
  ambiguity: ambiguityPanel,
};

/** One panel for each of `views`. The pulse is drawn as its formula gives it, at no receiver's sample rate. */
export function pulseViews(
  pulse: Pulse,
  views: readonly PulseView[] = PULSE_VIEWS,
  options: PanelOptions = {},
): Figure[] {
  const baseband = basebandOf(pulse);
  return views.map((view) => PANELS[view](baseband, options));
}
