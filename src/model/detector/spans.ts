/** Cuts a recording, as it is read, into spans of whole chunks with their neighbours attached. */
import { type Iq, sampleCount, sliceIq } from '../../dsp/iq.js';
import type { Span } from './detector.js';
import { CHUNK_SAMPLES } from './survey.js';

export interface PlacedSpan extends Span {
  /** Where the span's `samples` start in the recording. */
  readonly offset: number;
}

/** The detections do not depend on how the samples were divided into blocks. */
export async function* spansOf(blocks: AsyncIterable<Iq> | Iterable<Iq>): AsyncGenerator<PlacedSpan> {
  let samples: Iq = new Float32Array(0);
  let offset = 0;
  let first = 0;
  for await (const block of blocks) {
    if (samples.length === 0) samples = block;
    else {
      const joined = new Float32Array(samples.length + block.length);
      joined.set(samples);
      joined.set(block, samples.length);
      samples = joined;
    }
    const end = (Math.floor(sampleCount(samples) / CHUNK_SAMPLES) - 1) * CHUNK_SAMPLES;
    if (end <= first) continue;
    yield { samples, first, end, offset };
    samples = sliceIq(samples, end - CHUNK_SAMPLES, sampleCount(samples));
    offset += end - CHUNK_SAMPLES;
    first = CHUNK_SAMPLES;
  }
  if (sampleCount(samples) > first) yield { samples, first, end: sampleCount(samples), offset };
}

export function chunkCountOf({ first, end }: Span): number {
  return Math.ceil((end - first) / CHUNK_SAMPLES);
}
