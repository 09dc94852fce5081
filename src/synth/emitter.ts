/** One radar as the receiver hears it: its pulses drawn, timed, impaired and sent down each path. */

import type { HopPhase } from '../../grammar/settings.js';
import type { Signal } from '../compiler/program.js';
import { bandOf, type Pulse } from '../compiler/pulse.js';
import { ROUNDING_SLACK } from '../compiler/validity.js';
import { addInto, dbToAmplitude } from '../dsp/arithmetic.js';
import { dbToPower, type Iq, powerToDb, sampleCount, sliceIq } from '../dsp/iq.js';
import { writePhasors } from '../dsp/phasor.js';
import { drawPulse } from './draw-pulse.js';
import type { Draws } from './draws.js';
import { drawRippleShape, Envelope } from './envelope.js';
import { PhaseNoise, restartHops } from './phase-errors.js';
import { BLOCK_SAMPLES, samplesWithin, writePulse, writePulsePhase } from './pulse.js';
import type { Listening, Source } from './source.js';
import { agilityShiftHz, type Slot, scanGain, slotsOf } from './train.js';

const CHANNEL_VALUES = ['rise', 'fall', 'droop', 'ripple', 'phase_noise', 'phase_noise_bw', 'doppler'] as const;

/** The values drawn for the channel settings that a signal has. An echo's phase is in degrees. */
export type DrawnChannel = Partial<Record<(typeof CHANNEL_VALUES)[number], number>> & {
  hop_phase?: HopPhase;
  multipath?: readonly { readonly delay: number; readonly gain: number; readonly phase: number }[];
};

export interface SentPulse {
  /** With agility's offset in its `cf`, but neither Doppler nor the receiver's offset. */
  readonly pulse: Pulse;
  /** Seconds from the first sample. It need not fall on a sample. */
  readonly startS: number;
  /** With the antenna's gain. Undefined without noise. */
  readonly snrDb: number | undefined;
  /** The antenna's gain in amplitude, relative to boresight. */
  readonly antennaGain: number;
  /** Its place in its train, and its burst's. */
  readonly index: number;
  readonly burst: number;
  readonly channel: DrawnChannel;
}

export interface Placement {
  readonly startS: number;
  /** No pulse starts this long after `startS`, or later. */
  readonly forS: number;
  /** The carrier's phase at `startS`. It runs on between pulses, so that a train is coherent. */
  readonly phaseCycles: number;
  /** Leave out the pulses that the receiver's band does not hold. */
  readonly skipOutOfBand?: boolean;
}

const blockSamples = new Float32Array(2 * BLOCK_SAMPLES);
const blockCycles = new Float64Array(BLOCK_SAMPLES);

export class Emitter implements Source {
  readonly power: number;
  private readonly echoes: NonNullable<DrawnChannel['multipath']>;
  readonly longestDelayS: number;
  private readonly rippleShape: Float64Array | undefined;
  /** Windows mostly come in order, so the walk along the train goes on from the last one. */
  private walk: { readonly rest: Iterator<SentPulse>; held: SentPulse[]; fromS: number } | undefined;

  constructor(
    readonly signal: Signal,
    readonly draws: Draws,
    readonly placement: Placement,
    private readonly listening: Listening,
  ) {
    this.power = signal.snr === undefined ? 1 : listening.unitPower * dbToPower(draws.value('snr', signal.snr));
    this.echoes = (signal.channel.multipath ?? []).map(({ delay, gain }, index) => ({
      delay: draws.value(`delay${index}`, delay),
      gain: draws.value(`gain${index}`, gain),
      phase: draws.stream('echo phase', index).uniform(0, 360),
    }));
    this.longestDelayS = this.echoes.reduce((longest, { delay }) => Math.max(longest, delay), 0);
    this.rippleShape = signal.channel.ripple ? drawRippleShape(draws.stream('ripple shape')) : undefined;
  }

  /** The pulses that overlap a time, in order. */
  *pulses(fromS: number, toS: number): Generator<SentPulse> {
    const { startS, forS, skipOutOfBand } = this.placement;
    const lastS = Math.min(forS, toS - startS) * (1 - ROUNDING_SLACK);
    for (const slot of slotsOf(this.signal, this.draws)) {
      if (slot.startS >= lastS) return;
      if (startS + slot.startS + slot.widthS <= fromS) continue;
      const sent = this.drawAt(slot);
      if (!skipOutOfBand || this.isInBand(sent)) yield sent;
    }
  }

  addTo(out: Iq, first: number, isBlank: boolean): void {
    const { sampleRateHz } = this.listening;
    const fromS = first / sampleRateHz - this.longestDelayS;
    for (const sent of this.heard(fromS, (first + sampleCount(out)) / sampleRateHz)) {
      this.addPulse(sent, out, first, isBlank && this.echoes.length === 0);
    }
  }

  /** The pulses that overlap a time, and perhaps the one after. */
  heard(fromS: number, toS: number): readonly SentPulse[] {
    if (!this.walk || fromS < this.walk.fromS) this.walk = { rest: this.pulses(fromS, Infinity), held: [], fromS };
    const { walk } = this;
    walk.fromS = fromS;
    const isOver = ({ startS, pulse }: SentPulse): boolean => startS + pulse.pw <= fromS;
    walk.held = walk.held.filter((sent) => !isOver(sent));
    while ((walk.held.at(-1)?.startS ?? -Infinity) < toS) {
      const next = walk.rest.next();
      if (next.done) break;
      if (!isOver(next.value)) walk.held.push(next.value);
    }
    return walk.held;
  }

  private drawAt(slot: Slot): SentPulse {
    const { pulse, train, channel: template, snr } = this.signal;
    const draws = this.draws.atPulse(slot.index, slot.burst);
    const channel: DrawnChannel = draws.values(CHANNEL_VALUES, template);
    if (template.hop_phase) channel.hop_phase = draws.pick('hop_phase', template.hop_phase);
    if (this.echoes.length > 0) channel.multipath = this.echoes;
    const antennaGain = train?.scan ? scanGain(train.scan, slot.startS, draws) : 1;
    return {
      pulse: drawPulse(pulse, draws, train?.agility && agilityShiftHz(train.agility, slot, draws)),
      startS: this.placement.startS + slot.startS,
      snrDb: snr === undefined ? undefined : draws.value('snr', snr) + powerToDb(antennaGain ** 2),
      antennaGain,
      index: slot.index,
      burst: slot.burst,
      channel,
    };
  }

  /** The frequency that the receiver hears as 0 Hz. */
  private heardCenterHz({ channel }: SentPulse): number {
    return this.listening.centerHz - this.listening.offsetHz - (channel.doppler ?? 0);
  }

  private isInBand(sent: SentPulse): boolean {
    const reachHz = (this.listening.sampleRateHz / 2) * (1 + 1e-9);
    return bandOf(sent.pulse).every((edgeHz) => Math.abs(edgeHz - this.heardCenterHz(sent)) <= reachHz);
  }

  /** With noise, the SNR counts the mean power over the pulse's width, of all paths together. */
  private amplitudeOf({ snrDb, antennaGain, pulse }: SentPulse, envelope: Envelope | undefined): number {
    if (snrDb === undefined) return antennaGain;
    const pathsPower = this.echoes.reduce((sum, { gain }) => sum + dbToPower(gain), 1);
    const envelopePower = envelope?.meanPower(samplesWithin(pulse.pw, this.listening.sampleRateHz)) ?? 1;
    return Math.sqrt((this.listening.unitPower * dbToPower(snrDb)) / (pathsPower * envelopePower));
  }

  private addPulse(sent: SentPulse, out: Iq, first: number, mayOverwrite: boolean): void {
    const { sampleRateHz } = this.listening;
    const { pulse, channel } = sent;
    const isShaped = channel.rise || channel.fall || channel.droop || channel.ripple;
    const envelope = isShaped ? new Envelope(channel, pulse.pw, this.rippleShape) : undefined;
    const amplitude = this.amplitudeOf(sent, envelope);
    const carrierCycles = (pulse.parts[0].cf - this.heardCenterHz(sent)) * (sent.startS - this.placement.startS);
    const startCycles = this.placement.phaseCycles + (carrierCycles % 1);

    for (const path of [{ delay: 0, gain: 0, phase: 0 }, ...this.echoes]) {
      const arrivalS = sent.startS + path.delay;
      const firstSample = samplesWithin(arrivalS, sampleRateHz);
      // A pulse that arrives on a sample, give or take rounding, has the very samples of its sentence.
      const lag = firstSample - arrivalS * sampleRateHz;
      const lagS = lag < 1e-9 + firstSample * Number.EPSILON * 8 ? 0 : lag / sampleRateHz;
      const end = Math.min(first + sampleCount(out), firstSample + samplesWithin(pulse.pw - lagS, sampleRateHz));
      for (let from = Math.max(first, firstSample); from < end; from += BLOCK_SAMPLES) {
        const target = sliceIq(out, from - first, Math.min(end, from + BLOCK_SAMPLES) - first);
        const samples = mayOverwrite ? target : blockSamples.subarray(0, target.length);
        const firstS = lagS + (from - firstSample) / sampleRateHz;
        this.writeCarrier(sent, firstS, samples, amplitude * dbToAmplitude(path.gain), startCycles + path.phase / 360);
        // A sample stands for the time up to the next one, so it takes the envelope of the middle of that time.
        envelope?.apply(samples, (firstS + 0.5 / sampleRateHz) / pulse.pw, 1 / (sampleRateHz * pulse.pw));
        if (!mayOverwrite) addInto(target, samples);
      }
    }
  }

  /** Writes a block of the pulse, from `firstS` into it, with a flat envelope. */
  private writeCarrier(sent: SentPulse, firstS: number, out: Iq, amplitude: number, startCycles: number): void {
    const { sampleRateHz } = this.listening;
    const { phase_noise, phase_noise_bw = sampleRateHz, hop_phase = 'continuous' } = sent.channel;
    const sampling = { sampleRateHz, centerHz: this.heardCenterHz(sent), firstS };
    if (!phase_noise && hop_phase === 'continuous') {
      writePulse(sent.pulse, sampling, out, amplitude, startCycles);
      return;
    }
    const cycles = blockCycles.subarray(0, sampleCount(out));
    writePulsePhase(sent.pulse, sampling, cycles);
    if (hop_phase !== 'continuous') {
      const hopDraws = this.draws.within('hops', sent.index);
      restartHops(sent.pulse, sampling, cycles, (hop) =>
        hop_phase === 'random' ? hopDraws.stream('phase', hop).uniform() : 0,
      );
    }
    if (phase_noise) {
      const noise = new PhaseNoise(phase_noise, phase_noise_bw, sampleRateHz, this.draws);
      noise.addTo(cycles, sent.startS - this.placement.startS + firstS);
    }
    writePhasors(cycles, out, amplitude, startCycles);
  }
}
