import { describe, expect, it } from 'vitest';
import { level } from '../../../src/analysis/scan/level.js';
import { locate } from '../../../src/analysis/scan/locate.js';
import { findRegions } from '../../../src/analysis/scan/regions.js';
import { CHUNK } from '../../../src/analysis/scan/survey.js';
import { sampleCount, sliceIq } from '../../../src/dsp/iq.js';
import { Random } from '../../../src/dsp/random.js';
import { parseBlind, render } from './scenes.js';

const LENGTH = 3_000_000;

/** Noise that rises by `driftDb`, with tones of `[first, length, cycles a sample, SNR]`. */
function recording(tones: number[][], driftDb = 0) {
  const samples = new Float32Array(2 * LENGTH);
  new Random(tones.length).addNoise(samples, 1);
  for (const [first, length, frequency, snrDb] of tones) {
    const amplitude = 10 ** (snrDb / 20);
    for (let index = first; index < first + length; index++) {
      samples[2 * index] += amplitude * Math.cos(2 * Math.PI * frequency * index);
      samples[2 * index + 1] += amplitude * Math.sin(2 * Math.PI * frequency * index);
    }
  }
  const step = 10 ** (driftDb / 20 / samples.length);
  for (let index = 0, gain = 1; index < samples.length; index++, gain *= step) samples[index] *= gain;
  return samples;
}

async function regionsOf(samples: Float32Array, { isStream = false, blockSamples = 65_536 } = {}) {
  async function* blocks(first = 0, end = LENGTH) {
    for (let at = first; at < Math.min(end, LENGTH); at += blockSamples) {
      yield sliceIq(samples, at, Math.min(end, at + blockSamples));
    }
  }
  const regions = [];
  for await (const region of findRegions({ sampleCount: isStream ? undefined : LENGTH, blocks })) regions.push(region);
  return regions;
}

function spansIn(regions) {
  return regions.flatMap(({ samples, first, own }) => {
    const { pulses, bursts } = locate(level(samples).samples);
    const owned = [...pulses, ...bursts].filter((pulse) => pulse.first >= own[0] && pulse.first < own[1]);
    return owned.map((pulse) => [first + pulse.first, pulse.end - pulse.first]).sort((a, b) => a[0] - b[0]);
  });
}

function expectSpans(spans: number[][], tones: number[][]) {
  expect(spans).toHaveLength(tones.length);
  for (const [index, [first, length]] of tones.entries()) {
    const slack = Math.max(16, 0.03 * length);
    expect(Math.abs(spans[index][0] - first)).toBeLessThan(slack);
    expect(Math.abs(spans[index][1] - length)).toBeLessThan(2 * slack);
  }
}

describe('a long recording', () => {
  it('gives each sweep of a gapless signal once, though the signal outlasts a region', async () => {
    const sweeps = render('scene s { fs 10MHz duration 260ms emit FM LFM cf 1 B 0.2 pw 13ms pri 13ms snr 0 }');
    const starts = (await parseBlind(sweeps.capture())).map(({ start }) => Math.round(start * 1e3));
    expect(starts).toEqual(Array.from({ length: 20 }, (_, index) => 13 * index));
  });

  it('gives up short pulses at its ends and across chunk edges, as the floor drifts, from a file or a stream', async () => {
    const tones = [
      [0, 200, 0.1, 5],
      [CHUNK - 5, 10, -0.2, 12],
      [3 * CHUNK - 400, 1000, 0.3, 0],
      [7 * CHUNK - 50, 100, 0.02, 5],
      [LENGTH - 60, 60, -0.4, 10],
    ];
    const samples = recording(tones, 15);
    const regions = await regionsOf(samples);
    expectSpans(spansIn(regions), tones);
    expect(regions.reduce((sum, region) => sum + sampleCount(region.samples), 0)).toBeLessThan(0.05 * LENGTH);

    const streamed = await regionsOf(samples, { isStream: true, blockSamples: 10_007 });
    const placeOf = ({ first, samples: own, atEnd }) => [first, own.length, own[own.length - 1], atEnd];
    expect(streamed.map(placeOf)).toEqual(regions.map(placeOf));
  });

  it('gives up a faint pulse of a million samples whole, and a short one beside it', async () => {
    const tones = [
      [100_000, 1_000_000, 0.1, -12],
      [600_000, 40, -0.3, 10],
    ];
    expectSpans(spansIn(await regionsOf(recording(tones))), tones);
  });
});
