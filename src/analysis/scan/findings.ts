/** What has been found in a region so far, and what that says of the next signal. */
import { type Capture, powerToDb, type Receiver, sampleCount } from '../../dsp/iq.js';
import type { PulseReport } from '../report.js';
import { type Described, isByProduct } from './by-products.js';
import { bandGap, timeGap } from './groups.js';
import type { Hint } from './hints.js';
import { type Located, liesWithin } from './locate.js';
import { type FoundPulse, SHORT_SAMPLES, type Surroundings, withMarks } from './marks.js';
import { bandSnrOf, lengthOf, type Patch } from './outline.js';
import type { Region } from './regions.js';

/** All that is needed to describe a region, as plain data that can be sent to a worker. */
export interface RegionTask extends Region, Receiver {
  /** The region is known to hold exactly one pulse. */
  readonly single?: boolean;
  readonly real?: boolean;
  readonly fullScale?: number;
  readonly hints?: readonly Hint[];
}

/** A capture up to this long was most likely cut round one pulse. */
export const SHORT_CAPTURE_SAMPLES = 40_000;
/** A signal with no sentence is reported only if it is this surprising, and stronger than an error in the floor. */
const UNKNOWN = { surprise: 32, bandSnr: 0.7 } as const;
/** Bands that pass less of the sampled band than this change what the SNR means. */
const FLAT_SHARE = 0.8;
/** The floor's shape is known in a region this long, and in a pulse's own band if it lasts under this share of that. */
const LEAST_FLOOR_SAMPLES = 1000;
const SURE_FLOOR_SHARE = 0.3;
const MOST_FILLED_SHARE = 0.8;
/** A pulse with a flat top has at least this share explained. */
const FLAT_EXPLAINED = 0.97;
/** A signal that turns through so few cycles, or whose carrier is this share of the rate, is next to 0 Hz. */
const SWELL = { cycles: 3, share: 0.015 } as const;
/** Two reports in one place, this near in SNR, are of one pulse. */
const SAME_SNR_DB = 3;

export function surroundingsOf(task: RegionTask, [low, high]: readonly number[] = [-0.5, 0.5]): Surroundings {
  const toHz = (cycles: number): number => task.centerHz + cycles * task.sampleRateHz;
  return { ...task, fullScale: task.fullScale, passBandHz: [toHz(low), toHz(high)] };
}

export class Findings {
  readonly described: Described[] = [];
  /** Those that this region reports. */
  readonly pulses: FoundPulse[] = [];
  private readonly count: number;

  /** `isFilled` says that one signal fills the region, so that its floor is not noise. */
  constructor(
    private readonly task: RegionTask,
    private readonly capture: Capture,
    private readonly located: Located,
    private readonly isFilled: boolean,
  ) {
    this.count = sampleCount(capture.samples);
  }

  /**
   * Among other clutter, a rounded hump at 0 Hz is a swing of some slow waveform or offset, and no pulse. In real
   * samples, such as sound, so is anything near there.
   */
  isSwell({ parts, pw, explained }: PulseReport): boolean {
    if (parts.length === 0 || this.located.bursts.length === 0) return false;
    const cycles = Math.abs(parts[0].cf - this.capture.centerHz) * pw;
    if (cycles < 0.5 && parts[0].type === 'CW' && explained < FLAT_EXPLAINED) return true;
    const isLow = cycles < Math.max(SWELL.cycles, SWELL.share * pw * this.capture.sampleRateHz);
    return isLow && this.task.real === true;
  }

  isAccountedFor(signal: Patch): boolean {
    const during = this.described.filter((owner) => timeGap(signal, owner) < 2 * signal.timeStep + owner.timeStep);
    if (during.some((owner) => isByProduct(this.capture, signal, owner))) return true;
    // A piece of a gapless signal may lie across several of its pulses.
    const shared = during
      .filter((owner) => bandGap(signal, owner) < 0 || signal.power < 0.1 * owner.power)
      .reduce((sum, owner) => sum + Math.max(0, -timeGap(signal, owner)), 0);
    return during.length > 1 && shared > 0.9 * lengthOf(signal);
  }

  /** Noise that runs off the region's end is a change in the floor, unless a short recording merely stops there. */
  private isBackground({ first, end, timeStep }: Patch): boolean {
    const ends = Number(first <= 2 * timeStep) + Number(end >= this.count - 2 * timeStep);
    if (ends === 2) return !this.isFilled;
    return ends === 1 && this.count > SHORT_CAPTURE_SAMPLES;
  }

  /** Whether a signal with no sentence is more than noise, and more than the splatter of a stronger one. */
  isWorthMention(signal: Patch): boolean {
    const isClear = signal.surprise >= UNKNOWN.surprise && bandSnrOf(signal) >= UNKNOWN.bandSnr;
    if (!isClear || this.isBackground(signal)) return false;
    const isOwner = (owner: Described): boolean =>
      -timeGap(signal, owner) > 0.7 * lengthOf(signal) && (signal.power < owner.power || liesWithin(signal, owner));
    return !this.described.some(isOwner);
  }

  addBurst(burst: Patch): void {
    if (this.isWorthMention(burst)) this.add([this.unknown(burst)], burst);
  }

  private unknown(burst: Patch): PulseReport {
    const { sampleRateHz, centerHz } = this.capture;
    return {
      start: burst.first / sampleRateHz,
      pw: lengthOf(burst) / sampleRateHz,
      snr: powerToDb(burst.power / burst.noisePower),
      text: null,
      parts: [],
      band: [centerHz + burst.low * sampleRateHz, centerHz + burst.high * sampleRateHz],
      explained: 0,
      alternatives: [],
      significance: burst.surprise,
      startSigma: burst.timeStep / sampleRateHz,
      pwSigma: (2 * burst.timeStep) / sampleRateHz,
    };
  }

  /** The reports of one signal belong to the region in whose own part the first of them starts, or that resumes it. */
  add(reports: readonly PulseReport[], signal: Patch): void {
    const first = reports[0]?.start * this.capture.sampleRateHz;
    const { own, resumesAt = Infinity } = this.task;
    const isOwned = first < own[1] && (first >= own[0] || signal.end > resumesAt);
    for (const report of reports) this.addOne(report, signal, isOwned);
  }

  /** The fit takes the noise to be white, at its density in the pulse's band. This is the true noise power over that. */
  private noiseShareFor(signal: Patch): number {
    const { located } = this;
    if (this.isFilled || this.count <= LEAST_FLOOR_SAMPLES || lengthOf(signal) === this.count) return 1;
    const isInBurst = located.bursts.some((burst) => liesWithin(signal, burst));
    const isFloorSure = lengthOf(signal) < SURE_FLOOR_SHARE * this.count;
    const share =
      isInBurst || isFloorSure
        ? located.noiseAt(signal.first) / signal.noisePower
        : located.passBand[1] - located.passBand[0];
    return share > FLAT_SHARE && share < 1 / FLAT_SHARE ? 1 : share;
  }

  private addOne(report: PulseReport, signal: Patch, isOwned: boolean): void {
    const { sampleRateHz, centerHz } = this.capture;
    // Where a pulse leaves little margin, the floor holds some of it, and says nothing of the receiver.
    const hasFloor =
      !this.isFilled && lengthOf(signal) < MOST_FILLED_SHARE * this.count && this.count > LEAST_FLOOR_SAMPLES;
    const passBand = hasFloor ? this.located.passBand : [-0.5, 0.5];
    const snr = report.snr - powerToDb(this.noiseShareFor(signal));
    const pulse = withMarks({ ...report, snr }, surroundingsOf(this.task, passBand));
    const [low, high] = report.band.map((edgeHz) => (edgeHz - centerHz) / sampleRateHz);
    const described = {
      ...signal,
      first: Math.round(report.start * sampleRateHz),
      end: Math.round((report.start + report.pw) * sampleRateHz),
      low: Math.min(low, signal.low),
      high: Math.max(high, signal.high),
      pulse,
    };
    // The fit of a faint signal can wander to a stronger one nearby, and that of a click to the edge that made it.
    const isRepeat = (other: Described): boolean =>
      liesWithin(described, other) &&
      Math.abs(other.pulse.snr - pulse.snr) < SAME_SNR_DB &&
      lengthOf(described) > 0.5 * lengthOf(other);
    const isEdgeOf = (other: Described): boolean =>
      Math.abs(timeGap(described, other)) < SHORT_SAMPLES &&
      Math.min(described.first - other.first, other.end - described.end) < SHORT_SAMPLES / 2 &&
      lengthOf(described) < Math.min(SHORT_SAMPLES, 0.1 * lengthOf(other)) &&
      pulse.snr < other.pulse.snr + SAME_SNR_DB;
    if (this.described.some((other) => isRepeat(other) || isEdgeOf(other))) return;
    this.described.push(described);
    if (isOwned) this.pulses.push(pulse);
  }
}
