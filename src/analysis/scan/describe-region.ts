/** From a region's samples to its pulses, each named and measured. */
import type { Pulse } from '../../compiler/pulse.js';
import { findBoxes } from '../../dsp/find/boxes.js';
import { type Capture, energyOf, powerToDb, type Receiver, sampleCount } from '../../dsp/iq.js';
import { describePulse } from '../describe.js';
import type { PulseReport } from '../report.js';
import { type Described, isByProduct } from './by-products.js';
import { cutOut } from './cut-out.js';
import { Describer, type DescribeSettings } from './describer.js';
import { isNoiseLike } from './envelope.js';
import { fillingSignal } from './filling.js';
import { bandGap, energyOf as energyOfPatch, type Group, piecesOf, timeGap } from './groups.js';
import { Interference, isBelievedInClutter } from './interference.js';
import { level } from './level.js';
import { type Located, liesWithin, locate } from './locate.js';
import { type FoundPulse, type Surroundings, withMarks } from './marks.js';
import { bandSnrOf, lengthOf, type Patch } from './outline.js';
import type { Region } from './regions.js';
import { isPlainTone } from './steady.js';

/** All that is needed to describe a region, as plain data that can be sent to a worker. */
export interface RegionTask extends Region, Receiver {
  /** The region is known to hold exactly one pulse. */
  readonly single?: boolean;
  readonly real?: boolean;
  readonly fullScale?: number;
  readonly hints?: readonly Pulse[];
}

/** The blind search's score from which a capture is worth a fit, and the fit's own from which it has found a pulse. */
const FAINT = { score: 14, significance: 35, explained: 0.7 } as const;
/** A capture up to this long, with nothing above this SNR in it, most likely holds one faint pulse in pieces. */
const SHORT_CAPTURE = { samples: 40_000, snr: 0.6 } as const;
/** An offset this much stronger than all else in a recording is a clean carrier at 0 Hz, not a spur. */
const BARE_CARRIER_RATIO = 1000;
/** What is found beside a steady tone with less than this share of its power may come of the tone itself. */
const SPUR_PRODUCT_SHARE = 0.001;
/** A signal with no sentence is reported only if it is this surprising, and stronger than an error in the floor. */
const UNKNOWN = { surprise: 32, bandSnr: 0.7 } as const;
/** Bands that pass less of the sampled band than this change what the SNR means. */
const FLAT_SHARE = 0.85;

/** A pulse with a flat top has at least this share explained. */
const FLAT_EXPLAINED = 0.97;
const SWELL_CYCLES = 3;
const SAME_SNR_DB = 3;
/** More pieces than this do not follow one another by chance. */
const MOST_PIECES = 3;

const isWhole = (task: RegionTask): boolean => task.atStart && task.atEnd;

class RegionParser {
  private readonly capture: Capture;
  private readonly count: number;
  private readonly located: Located;
  private readonly filling: Group | undefined;
  private readonly describer: Describer;
  private readonly interference: Interference;
  private readonly described: Described[] = [];

  constructor(
    private readonly task: RegionTask,
    samples: Capture['samples'],
    private readonly settings: DescribeSettings,
  ) {
    this.capture = { samples, sampleRateHz: task.sampleRateHz, centerHz: task.centerHz };
    this.count = sampleCount(samples);
    this.filling = fillingSignal(samples);
    this.located = locate(samples);
    this.interference = new Interference(samples, this.located.bursts);
    this.describer = new Describer(this.capture, settings, task.hints ?? []);
  }

  async parse(): Promise<FoundPulse[]> {
    const signals = this.signals();
    if (this.mayHoldOneFaintPulse(signals)) await this.tryFaintPulse();
    for (const signal of signals) {
      if (this.mayOwn(signal) && !this.isAccountedFor(signal)) await this.describe(signal, signals);
    }
    await this.tryDetections();
    for (const burst of this.located.bursts) if (this.isWorthMention(burst)) this.add(this.unknown(burst), burst);
    const [first, end] = this.task.own.map((sample) => sample / this.task.sampleRateHz);
    return this.described.map(({ pulse }) => pulse).filter(({ start }) => start >= first && start < end);
  }

  private async describe(signal: Group, signals: readonly Group[]): Promise<void> {
    const isCluttered = this.interference.surrounds(signal);
    if (isCluttered && !(await this.interference.mayHidePulse(signal, this.describer.isFamiliar(signal)))) return;
    const { bursts, tones } = this.located;
    const isLasting = lengthOf(signal) === this.count;
    const others = isLasting
      ? signals.filter((other) => bandGap(other, signal) > 0)
      : [...signals, ...bursts, ...tones];
    const touchesEdge = signal.first <= 2 * signal.timeStep || signal.end >= this.count - 2 * signal.timeStep;
    const reports = await this.describer.describeSignal(this.withoutReportedPart(signal), others, {
      touchesEdge,
      isCluttered,
    });
    if (reports.every(({ text }) => text === null) && (await this.tryPieces(signal, others))) return;
    for (const report of reports) {
      const isBelieved = isCluttered
        ? isBelievedInClutter(report)
        : report.text !== null || this.isWorthMention(signal);
      if (isBelieved && !this.isSwell(report)) this.add(report, signal);
    }
  }

  /**
   * Among other clutter, a rounded hump at 0 Hz is a swing of some slow waveform or offset, and no pulse. In real
   * samples, such as sound, so is anything there.
   */
  private isSwell({ parts, pw, explained }: PulseReport): boolean {
    if (parts.length === 0 || this.located.bursts.length === 0) return false;
    const cycles = Math.abs(parts[0].cf - this.capture.centerHz) * pw;
    if (cycles < 0.5 && parts[0].type === 'CW' && explained < FLAT_EXPLAINED) return true;
    return cycles < SWELL_CYCLES && this.task.real === true;
  }

  /** Says whether the signal proved to be a few clear pulses. */
  private async tryPieces(signal: Group, others: readonly Patch[]): Promise<boolean> {
    const pieces = piecesOf(signal);
    if (pieces.length < 2 || pieces.length > MOST_PIECES) return false;
    const around = [...pieces, ...others.filter((other) => other !== signal)];
    const reports: PulseReport[] = [];
    for (const piece of pieces) {
      reports.push(await this.describer.glance(cutOut(this.capture.samples, piece, around)));
      if (!reports.every(isBelievedInClutter)) return false;
    }
    for (const [index, report] of reports.entries()) this.add(report, pieces[index]);
    return true;
  }

  /** The signals to describe, the most energetic first. */
  private signals(): Group[] {
    const { task, located } = this;
    const pulses = located.pulses.toSorted((a, b) => energyOfPatch(b) - energyOfPatch(a));
    const lasting = this.filling ?? located.steady;
    if (!lasting) return pulses;
    // A steady tone is a spur, unless it is all that a recording holds.
    const isOwn = (pulse: Patch): boolean => pulse.power < SPUR_PRODUCT_SHARE * lasting.power;
    const isAlone = isWhole(task) && located.bursts.length === 0 && pulses.every(isOwn);
    return !isAlone && isPlainTone(this.capture.samples, lasting) ? pulses : [lasting, ...pulses];
  }

  private mayHoldOneFaintPulse(signals: readonly Patch[]): boolean {
    if (!isWhole(this.task)) return false;
    const isFaint = (signal: Patch): boolean => signal.power < SHORT_CAPTURE.snr * signal.noisePower;
    const all = [...signals, ...this.located.bursts];
    return all.length === 0 || (this.count <= SHORT_CAPTURE.samples && all.every(isFaint));
  }

  /** The blind search for a single pulse is more sensitive than the search for many, and the fit more so again. */
  private async tryFaintPulse(): Promise<void> {
    const { samples } = this.capture;
    const boxes = findBoxes(samples);
    const [box] = boxes;
    const isOffset = lengthOf(box) > 0.9 * this.count && Math.max(-box.low, box.high) * this.count < 16;
    if (box.score < FAINT.score || isOffset || isNoiseLike(samples, box, box.noisePower)) return;
    const report = await this.describer.describe({ samples, first: 0, boxes });
    const isFitted = report.significance >= FAINT.significance && report.explained >= FAINT.explained;
    if (report.text === null || !(isFitted || this.settings.modelOnly)) return;
    const power = box.noisePower * 10 ** (report.snr / 10);
    this.add(report, { ...box, power, surprise: box.score, timeStep: 0.05 * lengthOf(box) });
  }

  /** The radar detector sees some pulses under interference that are too faint to outline. */
  private async tryDetections(): Promise<void> {
    for (const suspect of await this.interference.suspects()) {
      const isKnown = this.described.some((owner) => timeGap(suspect, owner) < 0);
      if (isKnown || !this.mayOwn(suspect)) continue;
      const report = await this.describer.glance(cutOut(this.capture.samples, suspect, this.described));
      if (isBelievedInClutter(report)) this.add(report, suspect);
    }
  }

  /** Whether any pulse of the signal can start in the region's own part. */
  private mayOwn({ first, end, timeStep }: Patch): boolean {
    const { own, resumesAt } = this.task;
    const slack = 4 * timeStep;
    return first < own[1] + slack && (first >= own[0] - slack || end > (resumesAt ?? Infinity));
  }

  /** A signal that was under way in the region before has been reported up to that one's end. */
  private withoutReportedPart(signal: Patch): Patch {
    const { own, resumesAt } = this.task;
    return resumesAt !== undefined && signal.first < own[0] ? { ...signal, first: resumesAt } : signal;
  }

  private isAccountedFor(signal: Patch): boolean {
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
    if (ends === 2) return !this.filling;
    return ends === 1 && this.count > SHORT_CAPTURE.samples;
  }

  /** Whether a signal with no sentence is more than noise, and more than the splatter of a stronger one. */
  private isWorthMention(signal: Patch): boolean {
    const isClear = signal.surprise >= UNKNOWN.surprise && bandSnrOf(signal) >= UNKNOWN.bandSnr;
    if (!isClear || this.isBackground(signal)) return false;
    const isOwner = (owner: Described): boolean =>
      -timeGap(signal, owner) > 0.7 * lengthOf(signal) && (signal.power < owner.power || liesWithin(signal, owner));
    return !this.described.some(isOwner);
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

  private add(report: PulseReport, signal: Patch): void {
    const { sampleRateHz, centerHz } = this.capture;
    const passBand = this.filling ? [-0.5, 0.5] : this.located.passBand;
    // The fit takes the noise to be white, at its density in the pulse's band.
    const noiseShare = this.located.noiseAt(signal.first) / signal.noisePower;
    const isFlat =
      this.filling || lengthOf(signal) === this.count || Math.abs(Math.log(noiseShare)) < -Math.log(FLAT_SHARE);
    const pulse = withMarks(
      { ...report, snr: isFlat ? report.snr : report.snr - powerToDb(noiseShare) },
      surroundingsOf(this.task, passBand),
    );
    const [low, high] = report.band.map((edgeHz) => (edgeHz - centerHz) / sampleRateHz);
    const described = {
      ...signal,
      first: Math.round(report.start * sampleRateHz),
      end: Math.round((report.start + report.pw) * sampleRateHz),
      low: Math.min(low, signal.low),
      high: Math.max(high, signal.high),
      pulse,
    };
    // The fit of a faint signal can wander to a stronger one nearby.
    const isRepeat = (other: Described): boolean =>
      liesWithin(described, other) &&
      Math.abs(other.pulse.snr - pulse.snr) < SAME_SNR_DB &&
      lengthOf(described) > 0.5 * lengthOf(other);
    if (!this.described.some(isRepeat)) this.described.push(described);
  }
}

function surroundingsOf(task: RegionTask, [low, high]: readonly number[] = [-0.5, 0.5]): Surroundings {
  const toHz = (cycles: number): number => task.centerHz + cycles * task.sampleRateHz;
  return { ...task, fullScale: task.fullScale, passBandHz: [toHz(low), toHz(high)] };
}

async function describeSingle(task: RegionTask, settings: DescribeSettings): Promise<FoundPulse[]> {
  const { samples, sampleRateHz, centerHz } = task;
  const report = await describePulse({ samples, sampleRateHz, centerHz }, settings);
  return [withMarks(report, surroundingsOf(task))];
}

/** In order of their starts, which count from the region's first sample. */
export async function describeRegion(task: RegionTask, settings: DescribeSettings): Promise<FoundPulse[]> {
  if (task.single) return describeSingle(task, settings);
  const { samples, offsetPower } = level(task.samples, task.fullScale);
  const power = energyOf(samples) / sampleCount(samples);
  if (isWhole(task) && offsetPower > BARE_CARRIER_RATIO * power && !fillingSignal(samples)) {
    if (locate(samples).pulses.length === 0) return describeSingle(task, settings);
  }
  if (power === 0) return [];
  const pulses = await new RegionParser(task, samples, settings).parse();
  return pulses.sort((a, b) => a.start - b.start);
}
