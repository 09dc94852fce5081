/**
 * Follows an unmodulated pulse through the chunks that it fills. Such a chunk, taken alone, looks just like one with a
 * spur: only the pulse's start, in an earlier chunk, tells them apart.
 */
import { spectrumOf } from '../../dsp/fft.js';
import { energyOf, type Iq, powerOf, sliceIq } from '../../dsp/iq.js';
import type { Detection } from './detector.js';
import { BINS, CHUNK_SAMPLES } from './survey.js';

/** A millisecond at 20 MS/s. A tone that lasts longer is a carrier. */
const MAX_CHUNKS = 20;
/** A tone 3 dB under its background has a third of the energy. Noise and OFDM put about 1% in three bins. */
const LEAST_SHARE = 0.25;
/** The tone must be as strong this long before the chunk, and at its end, as it is on average. */
const EDGE_SAMPLES = 64;
const LEAST_STEADINESS = 0.5;

function tonePower(samples: Iq, frequency: number): number {
  let re = 0;
  let im = 0;
  for (let at = 0; at < samples.length; at += 2) {
    const cos = Math.cos(Math.PI * frequency * at);
    const sin = Math.sin(Math.PI * frequency * at);
    re += samples[at] * cos + samples[at + 1] * sin;
    im += samples[at + 1] * cos - samples[at] * sin;
  }
  return (re * re + im * im) / (samples.length / 2) ** 2;
}

/** Whether a tone near the frequency, which `earlier` lacks, runs into the chunk at `first` and fills it. */
function toneGoesOn(samples: Iq, first: number, near: number, earlier: Iq): boolean {
  const chunk = sliceIq(samples, first, first + CHUNK_SAMPLES);
  if (chunk.length < 2 * CHUNK_SAMPLES || first < EDGE_SAMPLES) return false;
  const spectrum = powerOf(spectrumOf(chunk));
  const at = (bin: number): number => spectrum[(bin + CHUNK_SAMPLES) % CHUNK_SAMPLES];
  const middle = Math.round(near * CHUNK_SAMPLES);
  let peak = middle;
  for (let bin = middle - CHUNK_SAMPLES / BINS; bin <= middle + CHUNK_SAMPLES / BINS; bin++) {
    if (at(bin) > at(peak)) peak = bin;
  }
  const power = (at(peak - 1) + at(peak) + at(peak + 1)) / CHUNK_SAMPLES ** 2;
  if (!(power > (LEAST_SHARE * energyOf(chunk)) / CHUNK_SAMPLES)) return false;
  const isIn = (part: Iq): boolean => tonePower(part, peak / CHUNK_SAMPLES) > LEAST_STEADINESS ** 2 * power;
  const ends = [first, first + CHUNK_SAMPLES].map((end) => sliceIq(samples, end - EDGE_SAMPLES, end));
  return ends.every(isIn) && !isIn(earlier);
}

/** Takes one recording's detections in order. */
export class ToneFollower {
  private onset: Detection | undefined;
  private followed = 0;
  /** Samples from before the pulse began, in which a spur would show. */
  private readonly earlier = new Float32Array(2 * EDGE_SAMPLES);

  /** The detection of the chunk at `first`, raised to that of the pulse's start if the same tone fills it. */
  follow(detection: Detection, samples: Iq, first: number): Detection {
    const { onset } = this;
    if (detection.radar) {
      const from = Math.max(0, first - CHUNK_SAMPLES / 2);
      if (!onset) this.earlier.set(sliceIq(samples, from, from + EDGE_SAMPLES));
      this.onset = detection;
      this.followed = 0;
    } else if (onset && this.followed++ < MAX_CHUNKS && toneGoesOn(samples, first, onset.frequency, this.earlier)) {
      return { ...onset, sample: first + CHUNK_SAMPLES / 2 };
    } else this.onset = undefined;
    return detection;
  }
}
