/** A pulse's instantaneous frequency and phase, read from its phase law at a fixed number of instants. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { showQuantity } from '../../compiler/print-number.js';
import { bandOf, type Part, type Pulse } from '../../compiler/pulse.js';
import { writePulsePhase } from '../../synth/pulse.js';
import type { Figure } from '../figure.js';
import type { PanelOptions } from '../frame.js';
import { lineChart } from '../line-chart.js';
import { type Baseband, spanOf, widen } from './baseband.js';

/** A prime, so that the instants do not keep step with a code or a period. */
const INSTANTS = 4099;
/** Slopes are measured over this share of the time that the band resolves. */
const PROBE_SHARE = 1e-3;
/** A phase this close below a whole turn is a whole turn. */
const ROUNDING_CYCLES = 1e-6;

function timesOf({ pw }: Pulse): Float64Array {
  return new Float64Array(INSTANTS).map((_, index) => ((index + 0.5) * pw) / INSTANTS);
}

function cyclesOf(pulse: Pulse, centerHz: number, laterS = 0): Float64Array {
  const sampleRateHz = INSTANTS / pulse.pw;
  const cycles = new Float64Array(INSTANTS);
  writePulsePhase(pulse, { sampleRateHz, centerHz, firstS: 0.5 / sampleRateHz + laterS }, cycles);
  return cycles;
}

function isPhaseCode(part: Part): boolean {
  return modulationOf(part.type).family === 'PM';
}

/** Absolute, at even instants. The median of three slopes passes over a step of phase. */
export function instantaneousFrequencyHz({ pulse, centerHz, widthHz }: Baseband): Float64Array {
  const probeS = Math.min(PROBE_SHARE / widthHz, pulse.pw / INSTANTS / 8);
  const probes = [-1.5, -0.5, 0.5, 1.5].map((offset) => cyclesOf(pulse, centerHz, offset * probeS));
  return probes[0].map((first, index) => {
    const early = probes[1][index] - first;
    const middle = probes[2][index] - probes[1][index];
    const late = probes[3][index] - probes[2][index];
    return centerHz + Math.max(Math.min(early, middle), Math.min(Math.max(early, middle), late)) / probeS;
  });
}

export function frequencyPanel(baseband: Baseband, options: PanelOptions = {}): Figure {
  const { pulse, widthHz } = baseband;
  const ownHz = bandOf(pulse);
  const extent = `over ${showQuantity(spanOf(ownHz), 'frequency', 4)}`;
  return lineChart({
    title: 'Instantaneous frequency',
    note: pulse.parts.some(isPhaseCode) ? 'between steps' : spanOf(ownHz) > 0 ? extent : undefined,
    ...options,
    x: { label: 'Time', unit: 's', range: [0, pulse.pw] },
    y: { label: 'Frequency', unit: 'Hz', range: widen(ownHz, 0.08, widthHz) },
    series: [{ x: timesOf(pulse), y: instantaneousFrequencyHz(baseband) }],
  });
}

/** A phase code by itself, within one turn, since a chirp or a hop beside it would hide it. Otherwise the whole phase. */
export function phasePanel({ pulse }: Baseband, options: PanelOptions = {}): Figure {
  const x = { label: 'Time', unit: 's', range: [0, pulse.pw] } as const;
  const code = pulse.parts.filter(isPhaseCode).map((part) => ({ ...part, cf: 0 }));
  if (code.length === 0) {
    const { cf } = pulse.parts[0];
    return lineChart({
      title: 'Phase',
      note: `unwrapped, against ${showQuantity(cf, 'frequency')}`,
      ...options,
      x,
      y: { label: 'Phase', unit: 'cycles' },
      series: [{ x: timesOf(pulse), y: cyclesOf(pulse, cf) }],
    });
  }
  const degrees = cyclesOf({ ...pulse, parts: code }, 0).map(
    (turns) => 360 * (turns - Math.floor(turns + ROUNDING_CYCLES)),
  );
  return lineChart({
    title: 'Phase',
    note: code.length < pulse.parts.length ? 'of the phase code alone' : 'without the carrier',
    ...options,
    x,
    y: { label: 'Phase', unit: 'deg', range: [-20, 365], ticks: [0, 90, 180, 270, 360] },
    series: [{ x: timesOf(pulse), y: degrees }],
  });
}
