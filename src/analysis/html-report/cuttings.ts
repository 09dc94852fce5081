/** Keeps the samples around chosen pulses while a recording streams past. */
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import type { Recording } from '../../io/recording.js';
import type { Cutting } from '../../plot/views/fit.js';
import type { PulseReport } from '../report.js';

/** On each side, as a share of the pulse. */
const MARGIN = 0.15;
const LEAST_MARGIN_SAMPLES = 24;
/** Of a longer pulse, only the start is kept. */
const MOST_SAMPLES = 2 ** 21;

export class Cuttings {
  private readonly wanted = new Map<PulseReport, { readonly first: number; readonly samples: Iq }>();
  private position: number;

  /** A pulse's start counts from that of its file or row, as the recording's `firstSample` does. */
  constructor(
    private readonly recording: Recording,
    pulses: readonly PulseReport[],
  ) {
    const { sampleRateHz, firstSample } = recording;
    this.position = firstSample;
    for (const pulse of pulses) {
      const margin = Math.max(LEAST_MARGIN_SAMPLES, MARGIN * pulse.pw * sampleRateHz);
      const first = Math.max(firstSample, Math.floor(pulse.start * sampleRateHz - Math.min(margin, MOST_SAMPLES / 8)));
      const end = Math.ceil((pulse.start + pulse.pw) * sampleRateHz + margin);
      this.wanted.set(pulse, { first, samples: new Float32Array(2 * Math.min(MOST_SAMPLES, end - first)) });
    }
  }

  push(block: Iq): void {
    const { position } = this;
    this.position += sampleCount(block);
    for (const { first, samples } of this.wanted.values()) {
      const [from, to] = [Math.max(first, position), Math.min(first + sampleCount(samples), this.position)];
      if (from < to) samples.set(sliceIq(block, from - position, to - position), 2 * (from - first));
    }
  }

  /** Once the whole recording has been pushed. Undefined for a pulse that was not chosen. */
  of(pulse: PulseReport): Cutting | undefined {
    const kept = this.wanted.get(pulse);
    if (!kept) return undefined;
    const { sampleRateHz, centerHz } = this.recording;
    const samples = sliceIq(kept.samples, 0, this.position - kept.first);
    return { sampleRateHz, centerHz, samples, startS: kept.first / sampleRateHz };
  }
}
