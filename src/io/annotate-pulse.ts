/** A synthesised pulse as a SigMF annotation. */
import { bandOf } from '../compiler/pulse.js';
import { shortestSlotS } from '../compiler/validity.js';
import type { Receiver } from '../dsp/iq.js';
import { samplesWithin } from '../synth/pulse.js';
import type { PulseLabel } from './dataset-label.js';
import type { Annotation } from './sigmf-meta.js';

/** `within` is the run of samples that the pulse's start counts from, and at whose end it is cut off. */
export function annotatePulse(
  label: PulseLabel,
  { sampleRateHz, centerHz }: Receiver,
  within: { readonly firstSample: number; readonly sampleCount: number },
): Annotation {
  const { text, parts, start, pw, snr, channel } = label;
  const first = samplesWithin(start, sampleRateHz);
  const [lowHz, highHz] = bandOf(label);
  // A carrier or a phase code has no sweep, so its box is its main lobe.
  const widenHz = Math.max(0, 1 / shortestSlotS(label) - (highHz - lowHz) / 2);
  return {
    firstSample: within.firstSample + first,
    sampleCount: Math.min(within.sampleCount, samplesWithin(start + pw, sampleRateHz)) - first,
    lowHz: Math.max(lowHz - widenHz, centerHz - sampleRateHz / 2),
    highHz: Math.min(highHz + widenHz, centerHz + sampleRateHz / 2),
    label: parts.map(({ type }) => type).join('+'),
    comment: text,
    fields: { text, snr: snr ?? undefined, channel },
  };
}
