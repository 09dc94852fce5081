/** Waveforms and scenes as samples. Any window can be made by itself, so memory does not grow with their length. */
import { InputError } from '../compiler/errors.js';
import { showQuantity } from '../compiler/print-number.js';
import type { Scene, Tuning, Waveform } from '../compiler/program.js';
import { type Capture, type Iq, type Receiver, sampleCount, sliceIq } from '../dsp/iq.js';
import { Draws } from './draws.js';
import type { Emitter, SentPulse } from './emitter.js';
import { noisePowerOf, type Stage, type StageOptions, stageScene, stageWaveform } from './stage.js';

export interface RenderOptions extends StageOptions {
  /** In place of the spec's, which is 0 if it states none. */
  readonly seed?: number;
  /** Each trial of one seed has its own draws and noise. */
  readonly trial?: number;
}

export interface RenderedPulse extends SentPulse {
  /** Which sentence, waveform or emitter of a scene sent it, counted from 0 among those that are there. */
  readonly emitter: number;
  readonly name: string | undefined;
}

/** Large enough that writing a block costs little beside making it. */
const STREAM_BLOCK_SAMPLES = 2 ** 16;

const describe = ({ sampleRateHz, centerHz }: Receiver): string =>
  `fs ${showQuantity(sampleRateHz, 'frequency')} at center ${showQuantity(centerHz, 'frequency')}`;

function sharedReceiver(blocks: readonly (Waveform | Scene)[]): Tuning {
  if (blocks.length === 0) throw new InputError('there is no sentence, waveform or scene to synthesise');
  const [{ receiver }] = blocks;
  const other = blocks.find(
    (block) => block.receiver.sampleRateHz !== receiver.sampleRateHz || block.receiver.centerHz !== receiver.centerHz,
  );
  if (!other) return receiver;
  throw new InputError(
    `one output cannot hold both ${describe(receiver)} and ${describe(other.receiver)}; give --fs and --center for all`,
  );
}

/** Sentences, waveforms or scenes, one after another with no gap, each starting on a sample. */
export class Rendering implements Receiver {
  readonly sampleRateHz: number;
  readonly centerHz: number;
  readonly tunedToFit: boolean;
  readonly sampleCount: number;
  /** Each block as it was drawn, with the sample that it starts on. */
  readonly stages: readonly (Stage & { readonly firstSample: number; readonly firstEmitter: number })[];

  constructor(blocks: readonly (Waveform | Scene)[], options: RenderOptions = {}) {
    const receiver = sharedReceiver(blocks);
    this.sampleRateHz = receiver.sampleRateHz;
    this.centerHz = receiver.centerHz;
    this.tunedToFit = receiver.tunedToFit;
    const drawsOf = (index: number): Draws =>
      new Draws([options.seed ?? blocks[index].seed ?? 0, options.trial ?? 0, index]);
    // Sentences share one noise floor, and the strongest has unit amplitude.
    const quietest = blocks.reduce((least, block, index) => {
      const noisePower = block.kind === 'waveform' ? noisePowerOf(block, drawsOf(index), options) : undefined;
      return Math.min(least, noisePower ?? Infinity);
    }, Infinity);

    const stages: Rendering['stages'][number][] = [];
    let firstSample = 0;
    let firstEmitter = 0;
    for (const [index, block] of blocks.entries()) {
      const own = { ...options, maxSamples: (options.maxSamples ?? Infinity) - firstSample };
      if (own.maxSamples <= 0) break;
      const draws = drawsOf(index);
      const stage = block.kind === 'scene' ? stageScene(block, draws, own) : stageWaveform(block, draws, quietest, own);
      stages.push({ ...stage, firstSample, firstEmitter });
      firstSample += stage.sampleCount;
      firstEmitter += stage.emitters.length;
    }
    this.stages = stages;
    this.sampleCount = firstSample;
  }

  /** Samples `first` to `end`, the end excluded. */
  window(first = 0, end = this.sampleCount): Iq {
    const samples = new Float32Array(2 * Math.max(0, Math.min(end, this.sampleCount) - first));
    const last = first + sampleCount(samples);
    for (const { firstSample, sampleCount: count, mix } of this.stagesWithin(first, last)) {
      const from = Math.max(first, firstSample);
      mix.write(sliceIq(samples, from - first, Math.min(last, firstSample + count) - first), from - firstSample);
    }
    return samples;
  }

  /** All of it in memory. */
  capture(): Capture {
    return { sampleRateHz: this.sampleRateHz, centerHz: this.centerHz, samples: this.window() };
  }

  /** Samples `first` to `end` a block at a time. Each block is the caller's to keep. */
  *blocks(first = 0, end = this.sampleCount): Generator<Iq> {
    const last = Math.min(end, this.sampleCount);
    for (let from = first; from < last; from += STREAM_BLOCK_SAMPLES) {
      yield this.window(from, Math.min(last, from + STREAM_BLOCK_SAMPLES));
    }
  }

  /** The pulses that overlap samples `first` to `end`, in order of their starts, which count from sample 0. */
  *pulses(first = 0, end = this.sampleCount): Generator<RenderedPulse> {
    const { sampleRateHz } = this;
    for (const { emitters, firstSample, firstEmitter } of this.stagesWithin(first, end)) {
      const shiftS = firstSample / sampleRateHz;
      for (const [index, sent] of merged(
        emitters,
        (first - firstSample) / sampleRateHz,
        (end - firstSample) / sampleRateHz,
      )) {
        yield {
          ...sent,
          startS: shiftS + sent.startS,
          emitter: firstEmitter + index,
          name: emitters[index].signal.name,
        };
      }
    }
  }

  private *stagesWithin(first: number, end: number): Generator<Rendering['stages'][number]> {
    const { stages } = this;
    const from = firstWhere(stages, ({ firstSample, sampleCount: count }) => firstSample + count > first);
    for (let index = from; index < stages.length && stages[index].firstSample < end; index++) yield stages[index];
  }
}

/** A binary search, in items of which those that pass the test come last. */
function firstWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Several emitters' pulses in one order of time, each with its emitter's index. */
function* merged(emitters: readonly Emitter[], fromS: number, toS: number): Generator<readonly [number, SentPulse]> {
  const walks = emitters.map((emitter) => emitter.pulses(fromS, toS));
  const latestFirst: (readonly [number, SentPulse])[] = [];
  const queueNext = (index: number): void => {
    const { done, value } = walks[index].next();
    if (done) return;
    const place = firstWhere(latestFirst, ([, queued]) => queued.startS <= value.startS);
    latestFirst.splice(place, 0, [index, value]);
  };
  for (const index of walks.keys()) queueNext(index);
  for (let next = latestFirst.pop(); next; next = latestFirst.pop()) {
    yield next;
    queueNext(next[0]);
  }
}
