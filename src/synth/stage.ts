/** One waveform or scene with all its values drawn: how long it is, what sounds in it, and its samples. */
import type { Scene, Signal, Waveform } from '../compiler/program.js';
import { dbToPower } from '../dsp/iq.js';
import type { Draws } from './draws.js';
import { Emitter } from './emitter.js';
import { type DrawnFrontEnd, drawFrontEnd } from './front-end.js';
import type { Backgrounds } from './interferers/background.js';
import { type DrawnInterferer, drawInterferers } from './interferers/interference.js';
import { Mix } from './mix.js';
import { samplesWithin } from './pulse.js';
import type { Listening } from './source.js';
import { firstIntervalsS, slotsOf } from './train.js';

export interface StageOptions {
  /** In place of every signal's `snr`. */
  readonly snrDb?: number;
  /** Time with no signal before and after each waveform. A scene has its own duration. */
  readonly padS?: number;
  /** Cuts it short, and bounds the work of finding its length. */
  readonly maxSamples?: number;
  /** Leave out the pulses that the band does not hold, for a spec compiled with `allowOutOfBand`. */
  readonly skipOutOfBand?: boolean;
  /** The recordings that a scene names, from `loadBackgrounds`. */
  readonly backgrounds?: Backgrounds;
}

export interface Stage {
  readonly sampleCount: number;
  readonly noisePower: number;
  readonly emitters: readonly Emitter[];
  readonly interferers: readonly DrawnInterferer[];
  readonly frontEnd: DrawnFrontEnd;
  readonly mix: Mix;
}

const withSnr = (signal: Signal, snr: number | undefined): Signal => (snr === undefined ? signal : { ...signal, snr });

/** The noise power beside which a waveform's pulse has unit amplitude. Undefined if it has no noise. */
export function noisePowerOf({ signal }: Waveform, draws: Draws, { snrDb }: StageOptions): number | undefined {
  const { snr } = withSnr(signal, snrDb);
  return snr === undefined ? undefined : dbToPower(-draws.value('snr', snr));
}

/** A train runs to the end of its last interval, so that it loops. An endless one is one stagger cycle. */
function extentOf(signal: Signal, draws: Draws, limitS: number): { pulsesEndS: number; untilS: number } {
  const { train } = signal;
  const count = train && !train.size ? firstIntervalsS(train, draws).length : Infinity;
  let pulsesEndS = 0;
  let untilS = 0;
  for (const slot of slotsOf(signal, draws)) {
    if (slot.index >= count) break;
    pulsesEndS = slot.startS + slot.widthS;
    untilS = slot.untilS;
    if (untilS > limitS) break;
  }
  return { pulsesEndS, untilS };
}

/** The carrier starts at phase 0, so that a sentence gives exactly the samples of its formula. */
export function stageWaveform(waveform: Waveform, draws: Draws, unitPower: number, options: StageOptions): Stage {
  const { padS = 0, maxSamples = Infinity, skipOutOfBand } = options;
  const { sampleRateHz, centerHz } = waveform.receiver;
  const signal = withSnr(waveform.signal, options.snrDb);
  const frontEnd = drawFrontEnd(waveform.frontEnd, draws);
  const listening = { sampleRateHz, centerHz, offsetHz: frontEnd.offset ?? 0, unitPower };
  const padSamples = Math.round(padS * sampleRateHz);
  const startS = padSamples / sampleRateHz + draws.value('at', signal.at ?? 0);
  const { pulsesEndS, untilS } = extentOf(signal, draws, maxSamples / sampleRateHz);
  const emitter = new Emitter(signal, draws, { startS, forS: pulsesEndS, phaseCycles: 0, skipOutOfBand }, listening);
  const heardSamples = samplesWithin(startS + pulsesEndS + emitter.longestDelayS, sampleRateHz);
  const wholeSamples = Math.max(heardSamples, Math.round((startS + untilS) * sampleRateHz)) + padSamples;
  const sampleCount = Math.min(maxSamples, wholeSamples);
  const noisePower = signal.snr === undefined ? 0 : unitPower;
  const mix = new Mix({ sampleRateHz, sampleCount, sources: [emitter], noisePower, frontEnd, draws });
  return { sampleCount, noisePower, emitters: [emitter], interferers: [], frontEnd, mix };
}

function sceneEmitter(
  signal: Signal,
  draws: Draws,
  durationS: number,
  listening: Listening,
  skipOutOfBand?: boolean,
): Emitter {
  const startS = draws.value('at', signal.at ?? 0);
  const forS = Math.min(draws.value('for', signal.for ?? Infinity), durationS - startS);
  const phaseCycles = draws.stream('phase').uniform();
  return new Emitter(signal, draws, { startS, forS, phaseCycles, skipOutOfBand }, listening);
}

/** The noise, if there is any, has a power of 1. */
export function stageScene(scene: Scene, draws: Draws, options: StageOptions): Stage {
  const { sampleRateHz, centerHz } = scene.receiver;
  const sampleCount = Math.min(options.maxSamples ?? Infinity, samplesWithin(scene.duration, sampleRateHz));
  const frontEnd = drawFrontEnd(scene.frontEnd, draws);
  const listening = { sampleRateHz, centerHz, offsetHz: frontEnd.offset ?? 0, unitPower: 1 };
  const signals = scene.signals.map((signal) => withSnr(signal, options.snrDb));
  const emitters = signals.flatMap((signal, index) => {
    const own = draws.within('emitter', index);
    if (!own.happens(signal.chance)) return [];
    return [sceneEmitter(signal, own, sampleCount / sampleRateHz, listening, options.skipOutOfBand)];
  });
  const interference = drawInterferers(scene.interferers, draws, listening, options.backgrounds);
  const noisePower = signals.some(({ snr }) => snr === undefined) ? 0 : 1;
  const sources = [...emitters, ...interference];
  const mix = new Mix({ sampleRateHz, sampleCount, sources, noisePower, frontEnd, draws });
  return { sampleCount, noisePower, emitters, interferers: interference.map(({ drawn }) => drawn), frontEnd, mix };
}
