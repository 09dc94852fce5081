/** One example of a dataset. It depends only on the spec, the seed and its index. */
import type { Dataset, Signal } from '../compiler/program.js';
import { normalise } from '../dsp/arithmetic.js';
import type { Capture, Iq } from '../dsp/iq.js';
import { Draws } from './draws.js';
import { Emitter, type SentPulse } from './emitter.js';
import { type DrawnFrontEnd, drawFrontEnd } from './front-end.js';
import type { Backgrounds } from './interferers/background.js';
import { type DrawnInterferer, drawInterferers } from './interferers/interference.js';
import { Mix } from './mix.js';
import { samplesWithin } from './pulse.js';
import { placeOf } from './schedule.js';
import type { Listening } from './source.js';
import { endOf, firstIntervalsS, slotsOf } from './train.js';

export interface ExampleOptions {
  /** In place of the dataset's. */
  readonly seed?: number;
  /** In place of the signal's. Nothing else changes, not even the noise. */
  readonly snrDb?: number;
  /** In place of the class whose turn it is. */
  readonly classIndex?: number;
  /** The recordings that the dataset names, from `loadBackgrounds`. */
  readonly backgrounds?: Backgrounds;
  /** Where to put the samples, instead of in a new array. */
  readonly out?: Iq;
}

/** Its samples have a mean power of 1, whatever they hold. */
export interface Example extends Capture {
  readonly index: number;
  readonly className: string;
  readonly classIndex: number;
  readonly split: string | undefined;
  /** The name of the waveform that was sent, if it has one. */
  readonly waveform: string | undefined;
  /** Those that start within the example: one, a train's, or none if it is only noise and interference. */
  readonly pulses: readonly SentPulse[];
  /** A train's first stagger cycle, before any jitter. */
  readonly intervalsS: readonly number[] | undefined;
  /** The power of the noise in the scaled samples, before the receiver's filter. */
  readonly noisePower: number;
  readonly frontEnd: DrawnFrontEnd;
  readonly interferers: readonly DrawnInterferer[];
}

/** Any sample that leaves room for the whole signal. An endless train starts within its first interval. */
function drawStartS(signal: Signal, { length, receiver }: Dataset, draws: Draws): number {
  if (signal.at !== undefined) return draws.value('at', signal.at);
  const { sampleRateHz } = receiver;
  const isEndless = signal.train !== undefined && signal.train.size === undefined;
  const [first] = slotsOf(signal, draws);
  const room = length - samplesWithin(endOf(signal.train?.size ? slotsOf(signal, draws) : [first]), sampleRateHz);
  const latest = isEndless ? Math.min(room, samplesWithin(first.untilS, sampleRateHz) - 1) : room;
  return draws.stream('start').integer(0, Math.max(0, latest)) / sampleRateHz;
}

function drawEmitter(signal: Signal, dataset: Dataset, draws: Draws, listening: Listening): Emitter {
  const startS = drawStartS(signal, dataset, draws);
  const forS = dataset.length / listening.sampleRateHz - startS;
  return new Emitter(signal, draws, { startS, forS, phaseCycles: draws.stream('phase').uniform() }, listening);
}

export function drawExample(dataset: Dataset, index: number, options: ExampleOptions = {}): Example {
  const { length, receiver } = dataset;
  const { sampleRateHz, centerHz } = receiver;
  const place = placeOf(dataset, index);
  const classIndex = options.classIndex ?? place.classIndex;
  const { name, signals, interferers, frontEnd: frontEndSpec } = dataset.classes[classIndex];
  const draws = new Draws([options.seed ?? dataset.seed, index]);
  const frontEnd = drawFrontEnd(frontEndSpec, draws);
  const listening = { sampleRateHz, centerHz, offsetHz: frontEnd.offset ?? 0, unitPower: 1 };

  const picked = signals.length > 0 ? draws.pick('signal', { kind: 'choice', options: signals }) : undefined;
  const signal = picked && options.snrDb !== undefined ? { ...picked, snr: options.snrDb } : picked;
  const emitter = signal && drawEmitter(signal, dataset, draws, listening);
  const interference = drawInterferers(interferers, draws, listening, options.backgrounds);
  const noisePower = signal && signal.snr === undefined && interferers.length === 0 ? 0 : 1;
  const sources = emitter ? [emitter, ...interference] : interference;

  const samples = options.out ?? new Float32Array(2 * length);
  new Mix({ sampleRateHz, sampleCount: length, sources, noisePower, frontEnd, draws }).write(samples, 0);
  const powerGain = normalise(samples);

  return {
    samples,
    sampleRateHz,
    centerHz,
    index,
    className: name,
    classIndex,
    split: place.split,
    waveform: signal?.name,
    pulses: emitter?.heard(0, length / sampleRateHz) ?? [],
    intervalsS: signal?.train && firstIntervalsS(signal.train, draws),
    noisePower: noisePower * powerGain,
    frontEnd,
    interferers: interference.map(({ drawn }) => drawn),
  };
}
