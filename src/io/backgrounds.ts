/** Loads the recordings that a spec uses as interferers. */

import { boundsOf } from '../compiler/bounds.js';
import { InputError } from '../compiler/errors.js';
import { showQuantity } from '../compiler/print-number.js';
import type { Block, Interferer, Tuning } from '../compiler/program.js';
import { normalise } from '../dsp/arithmetic.js';
import { sampleCount } from '../dsp/iq.js';
import { type Background, type Backgrounds, backgroundKey } from '../synth/interferers/background.js';

type RecordingSpec = Extract<Interferer, { type: 'recording' }>;

function interferersOf(block: Block): readonly Interferer[] {
  if (block.kind === 'waveform') return [];
  return block.kind === 'scene' ? block.interferers : block.classes.flatMap(({ interferers }) => interferers);
}

/** A file's rows or captures are joined, up to what memory holds. Worker threads share the samples. */
async function loadBackground({ path, rate }: RecordingSpec): Promise<Background> {
  const { MAX_SAMPLES_IN_MEMORY, openRecordings } = await import('./open.js');
  const blocks: Float32Array[] = [];
  let room = MAX_SAMPLES_IN_MEMORY;
  let sampleRateHz = 0;
  for await (const recording of openRecordings(path, { sampleRateHz: rate })) {
    sampleRateHz = recording.sampleRateHz;
    for await (const block of recording.blocks(0, room)) {
      blocks.push(block);
      room -= sampleCount(block);
    }
    if (room <= 0) break;
  }
  const samples = new Float32Array(new SharedArrayBuffer(8 * (MAX_SAMPLES_IN_MEMORY - room)));
  let filled = 0;
  for (const block of blocks) {
    samples.set(block, filled);
    filled += block.length;
  }
  if (samples.every((value) => value === 0))
    throw new InputError(`${path} is silent, so it cannot be brought to an snr`);
  normalise(samples);
  return { samples, sampleRateHz };
}

/** One band must lie within the other, or part of the recording would alias. */
function checkBand({ path, cf }: RecordingSpec, { sampleRateHz }: Background, receiver: Tuning): void {
  const spareHz = Math.abs(receiver.sampleRateHz - sampleRateHz) / 2;
  if (boundsOf(cf ?? receiver.centerHz).every((hertz) => Math.abs(hertz - receiver.centerHz) <= spareHz)) return;
  const show = (hertz: number): string => showQuantity(hertz, 'frequency');
  throw new InputError(
    `${path} is ${show(sampleRateHz)} wide, so at fs ${show(receiver.sampleRateHz)} its cf must be within ` +
      `${show(spareHz)} of ${show(receiver.centerHz)}`,
  );
}

export async function loadBackgrounds(blocks: readonly Block[]): Promise<Backgrounds> {
  const backgrounds = new Map<string, Background>();
  for (const block of blocks) {
    for (const spec of interferersOf(block)) {
      if (spec.type !== 'recording') continue;
      const background = backgrounds.get(backgroundKey(spec)) ?? (await loadBackground(spec).catch(inSpecTerms));
      checkBand(spec, background, block.receiver);
      backgrounds.set(backgroundKey(spec), background);
    }
  }
  return backgrounds;
}

/** Here a missing rate is mended in the spec, not by an option. */
function inSpecTerms(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  throw new InputError(error.message.replaceAll('--fs', 'rate'), { cause: error });
}
