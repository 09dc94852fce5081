/**
 * Training chunks. A spec supplies the pulses and the interferers. They are mixed here, because a pulse teaches most
 * when it is just above whatever lies under it, and a spec can only state its power over the noise.
 */
import { boundsOf } from '../../../compiler/bounds.js';
import type { Dataset, Signal } from '../../../compiler/program.js';
import { bandOf } from '../../../compiler/pulse.js';
import { addInto, scaleBy } from '../../../dsp/arithmetic.js';
import { dbToPower, energyOf, type Iq, powerToDb, sliceIq } from '../../../dsp/iq.js';
import { Random } from '../../../dsp/random.js';
import { drawExample } from '../../../synth/example.js';
import type { Backgrounds } from '../../../synth/interferers/background.js';
import { CHUNK_SAMPLES } from '../survey.js';
import * as clutter from './clutter.js';
import { colour, colourInTwoParts, digitise, keepOneSide } from './receiver.js';

const { CANVAS_SAMPLES, MARGIN, meanPowerOf } = clutter;
/** False alarms must be a hundred times rarer than misses, so most chunks have no radar. */
const RADAR_SHARE = 0.35;
/** A cell that is blotchy is so all day, so false alarms on blotches must be as rare as on anything else. */
const BLOTCHY_COST = 3;
/** Interference is slow to make, so each stretch serves many chunks, each cut and cluttered in its own way. */
const STRETCH_SAMPLES = 8192;
const CHUNKS_PER_STRETCH = 64;
const STRETCHES_IN_USE = 256;
/** Room for a pulse's echoes. */
const TAIL_SAMPLES = 64;
const LEAST_SAMPLES_SEEN = 16;
/** A pulse is at least this far above its background once as many as `COHERENT_SAMPLES` of it are summed. */
const FAINTEST_DB = 13.5;
const COHERENT_SAMPLES = 120;

/** Where the pulse is, in samples and in cycles per sample. */
export interface AddedPulse {
  readonly first: number;
  readonly end: number;
  readonly low: number;
  readonly high: number;
  readonly power: number;
  readonly missCost: number;
}

/**
 * What missing a pulse costs beside a false alarm. The threshold stays at even odds, and these costs say where that
 * is: the faintest pulses are not worth many false alarms, but one that stands over everything must not be missed.
 */
function missCostOf(overFaintestDb: number, overLoudest: number, isCut: boolean): number {
  const cost = overLoudest > 1.5 && overFaintestDb > 4 ? 2 : Math.min(0.5, 0.1 + 0.05 * overFaintestDb);
  // The rest of a cut pulse is in the next chunk, where it has another chance.
  return isCut ? cost / 4 : cost;
}

interface Weighted {
  readonly dataset: Dataset;
  readonly weight: number;
}

function pickWeighted(choices: readonly Weighted[], random: Random): Dataset {
  let left = random.uniform() * choices.reduce((sum, { weight }) => sum + weight, 0);
  const chosen = choices.find(({ weight }) => {
    left -= weight;
    return left <= 0;
  });
  return (chosen ?? choices[0]).dataset;
}

/** One clean pulse of the signal, from sample 0. */
function pulseAlone(dataset: Dataset, { pulse, channel }: Signal): Dataset {
  const length = Math.ceil(boundsOf(pulse.pw)[1] * dataset.receiver.sampleRateHz) + TAIL_SAMPLES;
  const signals = [{ pulse, channel, at: 0 }];
  return { ...dataset, length, splits: [], classes: [{ name: '', weight: 1, signals, interferers: [], frontEnd: {} }] };
}

export class TrainingChunks {
  private readonly pulses: Weighted[] = [];
  private readonly surroundings: Weighted[] = [];
  private readonly stretches = new Map<number, Iq>();
  private readonly canvas = new Float32Array(2 * CANVAS_SAMPLES);

  /** Backgrounds come from the classes with no signal. Each class counts by its weight and its dataset's `count`. */
  constructor(
    datasets: readonly Dataset[],
    private readonly seed: number,
    private readonly backgrounds?: Backgrounds,
  ) {
    for (const dataset of datasets) {
      const totalWeight = dataset.classes.reduce((sum, { weight }) => sum + weight, 0);
      for (const one of dataset.classes) {
        const weight = (dataset.count * one.weight) / totalWeight;
        for (const signal of one.signals) {
          this.pulses.push({ dataset: pulseAlone(dataset, signal), weight: weight / one.signals.length });
        }
        const alone = { ...dataset, length: STRETCH_SAMPLES, splits: [], classes: [one] };
        if (one.signals.length === 0) this.surroundings.push({ dataset: alone, weight });
      }
    }
  }

  /** The samples last until the next call. They depend only on the spec, the seed and the index. */
  draw(index: number): { samples: Iq; pulse?: AddedPulse; cost: number } {
    const random = new Random(this.seed, index, 0);
    const samples = sliceIq(this.canvas, MARGIN, MARGIN + CHUNK_SAMPLES);
    const alarmCost = this.paintBackground(index, random);
    const powers = clutter.blockPowersOf(samples, 64);
    const floorPower = Math.min(...powers);
    const hasRadar = random.uniform() < RADAR_SHARE;
    const pulse = hasRadar ? this.addPulse(samples, Math.max(...powers), index, random) : undefined;
    digitise(samples, floorPower, Math.sqrt(pulse?.power ?? Infinity), random);
    if (random.uniform() < 0.02) for (let at = 1; at < samples.length; at += 2) samples[at] = 0;
    return { samples, pulse, cost: pulse?.missCost ?? alarmCost };
  }

  private stretch(number: number): Iq {
    let samples = this.stretches.get(number);
    if (!samples) {
      const dataset = pickWeighted(this.surroundings, new Random(this.seed, number, 1));
      samples = drawExample(dataset, number, { seed: this.seed, classIndex: 0, backgrounds: this.backgrounds }).samples;
      if (this.stretches.size >= 2 * STRETCHES_IN_USE) this.stretches.delete(Math.min(...this.stretches.keys()));
      this.stretches.set(number, samples);
    }
    return samples;
  }

  /** Returns what a false alarm on it costs. */
  private paintBackground(index: number, random: Random): number {
    const { canvas } = this;
    const sometimes = (chance: number): boolean => random.uniform() < chance;
    if (sometimes(0.015)) {
      canvas.fill(0);
      return 1;
    }
    const stretch = this.stretch(Math.floor(index / CHUNKS_PER_STRETCH) + random.integer(0, STRETCHES_IN_USE - 1));
    const first = random.integer(0, STRETCH_SAMPLES - CANVAS_SAMPLES);
    canvas.set(sliceIq(stretch, first, first + CANVAS_SAMPLES));
    if (sometimes(0.5)) for (let at = 1; at < canvas.length; at += 2) canvas[at] = -canvas[at];
    // Reshaping a stretch that is mostly a carrier's leakage would make a pulse of it.
    const isPliable = clutter.toneShareOf(canvas) < 0.25;
    if (isPliable) {
      if (sometimes(0.2)) clutter.swell(canvas, random);
      if (sometimes(0.05)) clutter.repeatBriefly(canvas, random);
      if (sometimes(0.2)) clutter.stepGain(canvas, random);
    }
    if (sometimes(0.4)) clutter.addLeakage(canvas, random);
    if (sometimes(0.1)) clutter.shiftFrequency(canvas, random.uniform(-0.5, 0.5), random);

    const power = meanPowerOf(canvas);
    const around = (leastDb: number, mostDb: number): number => power * dbToPower(random.uniform(leastDb, mostDb));
    if (sometimes(0.15)) clutter.addAllocations(canvas, around(-14, sometimes(0.25) ? 25 : 5), random);
    const isBlotchy = sometimes(0.18);
    if (isBlotchy) clutter.addBlotches(canvas, around(-4, 10), random);
    if (sometimes(0.04)) clutter.addKeyedCarrier(canvas, around(-12, 30), random);
    if (sometimes(0.04)) clutter.addSpreadCarrier(canvas, around(-6, 35), random);
    if (sometimes(0.06)) clutter.addClicks(canvas, around(0, 30), random);
    if (sometimes(0.5)) (isPliable && sometimes(0.25) ? colourInTwoParts : colour)(canvas, random);
    if (sometimes(0.4)) random.addNoise(canvas, around(sometimes(0.5) ? -50 : -15, 0));
    if (sometimes(0.05)) clutter.addFlicker(canvas, around(-25, 5), random);
    for (let chance = 0.15; sometimes(chance); chance = 0.4) clutter.addSpur(canvas, around(-25, 20), random);
    if (sometimes(0.02)) keepOneSide(canvas);
    return isBlotchy ? BLOTCHY_COST : 1;
  }

  private addPulse(chunk: Iq, loudestPower: number, index: number, random: Random): AddedPulse {
    const dataset = pickWeighted(this.pulses, random);
    const { samples, pulses } = drawExample(dataset, index, { seed: this.seed, classIndex: 0 });
    const { pulse } = pulses[0];
    const length = Math.max(1, Math.round(pulse.pw * dataset.receiver.sampleRateHz));
    const least = Math.min(length, LEAST_SAMPLES_SEEN);
    const isWhole = length <= CHUNK_SAMPLES && random.uniform() < 0.7;
    let start = isWhole
      ? random.integer(0, CHUNK_SAMPLES - length)
      : random.integer(least - length, CHUNK_SAMPLES - least);
    if (isWhole && random.uniform() < 0.06)
      start = random.pick([start % least, CHUNK_SAMPLES - length - (start % least)]);
    // A steady tone that fills the chunk cannot be told from a spur, so one of its ends must show.
    const isTone = pulse.parts.every(({ type }) => type === 'CW');
    if (isTone && start < least && start + length > CHUNK_SAMPLES - least)
      start = random.integer(least, CHUNK_SAMPLES - least);

    const first = Math.max(0, start);
    const end = Math.min(CHUNK_SAMPLES, start + length);
    const under = meanPowerOf(sliceIq(chunk, Math.max(0, first - least), end + least));
    const faintest = under * dbToPower(FAINTEST_DB - powerToDb(Math.min(end - first, COHERENT_SAMPLES)));
    const kind = random.uniform();
    let power = faintest * dbToPower(kind < 0.6 ? random.uniform(0, 9) : random.uniform(8, 45));
    if (kind > 0.75) power = Math.max(faintest, loudestPower * dbToPower(random.uniform(-8, 15)));
    power ||= 1;

    scaleBy(samples, Math.sqrt((power * length) / energyOf(samples)));
    addInto(sliceIq(chunk, first, CHUNK_SAMPLES), sliceIq(samples, first - start, CHUNK_SAMPLES - start));
    const { centerHz, sampleRateHz } = dataset.receiver;
    const [low, high] = bandOf(pulse).map((edgeHz) => (edgeHz - centerHz) / sampleRateHz);
    const missCost = missCostOf(powerToDb(power / faintest), power / loudestPower, end - first < Math.min(length, 400));
    return { first, end, low, high, power, missCost };
  }
}
