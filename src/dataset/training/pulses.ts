/** The labelled pulses that a run trains on: drawn afresh from dataset specs. */
import type { Dataset } from '../../compiler/program.js';
import { Random } from '../../dsp/random.js';
import type { Framed } from '../../model/training-box.js';
import { drawExample } from '../../synth/example.js';

/** Plain data, so that it can go to a worker. */
export interface PulseSource {
  /** Mixed in proportion to their counts. */
  readonly datasets: readonly Dataset[];
}

/** Undefined for an example that holds no pulse. */
export type PulseAt = (index: number) => Framed | undefined | Promise<Framed | undefined>;

/** Keeps a run's examples apart from those that `dataset` and `eval` draw from the same spec, with any 32-bit seed. */
const trainingSeed = (dataset: Dataset, seed: number): number => dataset.seed + (seed + 1) * 2 ** 32;

export async function openPulses({ datasets }: PulseSource, seed: number): Promise<PulseAt> {
  const total = datasets.reduce((sum, { count }) => sum + count, 0);
  return (index) => {
    let left = new Random(seed, index, total).uniform(0, total);
    const dataset = datasets.find(({ count }) => {
      left -= count;
      return left <= 0;
    }) as Dataset;
    const { samples, sampleRateHz, centerHz, pulses } = drawExample(dataset, index, {
      seed: trainingSeed(dataset, seed),
    });
    return (
      pulses[0] && { capture: { samples, sampleRateHz, centerHz }, pulse: pulses[0].pulse, startS: pulses[0].startS }
    );
  };
}
