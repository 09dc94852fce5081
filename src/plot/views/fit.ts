/** A received pulse beside the samples that its parsed sentence gives. */
import type { Pulse } from '../../compiler/pulse.js';
import { type Capture, sampleCount, sliceIq } from '../../dsp/iq.js';
import { samplesWithin, writePulse } from '../../synth/pulse.js';
import type { Range } from '../axis.js';
import { basebandOf } from './baseband.js';

/** Samples cut from a longer capture. */
export interface Cutting extends Capture {
  /** The time of the first. */
  readonly startS: number;
}

/** The pulse alone and without noise, at the same instants as the cutting. */
export function resynthesise(cutting: Cutting, pulse: Pulse, pulseStartS: number): Cutting {
  const { sampleRateHz, centerHz } = cutting;
  const samples = new Float32Array(cutting.samples.length);
  const delayS = pulseStartS - cutting.startS;
  const first = samplesWithin(delayS, sampleRateHz);
  const end = Math.min(sampleCount(samples), samplesWithin(delayS + pulse.pw, sampleRateHz));
  writePulse(pulse, { sampleRateHz, centerHz, firstS: first / sampleRateHz - delayS }, sliceIq(samples, first, end));
  return { ...cutting, samples };
}

/** The part of `withinHz` that shows a pulse with its skirts. */
export function bandToShow(pulse: Pulse, withinHz: Range): Range {
  const [lowHz, highHz] = basebandOf(pulse).shownHz;
  const isInside = lowHz < withinHz[1] && highHz > withinHz[0];
  return isInside ? [Math.max(lowHz, withinHz[0]), Math.min(highHz, withinHz[1])] : withinHz;
}
