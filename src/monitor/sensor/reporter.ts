/** Sums up what a sensor hears on one channel into reports: counts and a mean power, and nothing of any waveform. */
import { randomUUID } from 'node:crypto';
import { energyOf, powerToDb, type Receiver, sliceIq } from '../../dsp/iq.js';
import type { Detection, Span } from '../../model/detector/detector.js';
import type { Report } from '../protocol.js';
import { Alarm } from './alarm.js';

const emptyTally = () => ({
  startedAt: 0,
  endedAt: 0,
  chunks: 0,
  detections: 0,
  radar: false,
  energy: 0,
  samples: 0,
  model: 0,
});

export class Reporter {
  private readonly alarm = new Alarm();
  private tally = emptyTally();
  private wasRadar = false;

  constructor(
    private readonly receiver: Receiver & { readonly oneSided?: boolean },
    private readonly send: (report: Report) => void,
  ) {}

  /** The first sign of a radar is reported at once. */
  hear(span: Span, heardAt: number, detections: readonly Detection[], model: number): void {
    const { tally } = this;
    if (tally.chunks === 0) tally.startedAt = heardAt;
    tally.endedAt = heardAt;
    tally.model = model;
    tally.chunks += detections.length;
    tally.energy += energyOf(sliceIq(span.samples, span.first, span.end));
    tally.samples += span.end - span.first;
    for (const { radar, logOdds } of detections) {
      if (radar) tally.detections++;
      if (this.alarm.hears(logOdds)) tally.radar = true;
    }
    if (tally.radar && !this.wasRadar) this.report();
  }

  /** Reports what was heard since the last report, if anything was. */
  report(): void {
    const { energy, samples, startedAt, ...counts } = this.tally;
    if (counts.chunks === 0) return;
    const { centerHz, sampleRateHz, oneSided } = this.receiver;
    this.tally = emptyTally();
    this.wasRadar = counts.radar;
    this.send({
      id: randomUUID(),
      // The clock may have been set back in between.
      startedAt: Math.min(startedAt, counts.endedAt),
      ...counts,
      lowHz: oneSided ? centerHz : Math.max(0, centerHz - sampleRateHz / 2),
      highHz: centerHz + sampleRateHz / 2,
      powerDb: energy > 0 ? Math.round(10 * powerToDb(energy / samples)) / 10 : null,
    });
  }
}
