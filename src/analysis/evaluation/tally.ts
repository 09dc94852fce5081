/** Outcomes summed by model and SNR. */
import { medianOf, sumOf } from '../../dsp/statistics.js';
import { detectionOutcome, type Outcome, type ValueName } from './outcome.js';
import {
  EVALUATION_FORMAT,
  EVALUATION_VERSION,
  type Evaluation,
  type Mistake,
  type ModelScore,
  type PointScore,
  type Ratio,
  type ValueScore,
} from './result.js';
import type { Contestant, Scored } from './scorer.js';

const MISTAKES_KEPT = 10;
/** Published sets mostly step their SNR by 2 dB. */
const DEFAULT_STEP_DB = 2;

const emptyRatio = (): Ratio => ({ count: 0, of: 0 });

function note(ratio: Ratio, isSo: boolean | undefined): void {
  if (isSo === undefined) return;
  ratio.of++;
  if (isSo) ratio.count++;
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Value;
}

class ValueTally {
  readonly errors: number[] = [];
  readonly within2Sigma = emptyRatio();
  missing = 0;
  boundSum = 0;
  boundCount = 0;

  score(): ValueScore {
    const { errors, missing, within2Sigma } = this;
    const estimates = errors.length;
    const mse = estimates ? sumOf(errors.map((error) => error ** 2)) / estimates : null;
    const bound = this.boundCount ? this.boundSum / this.boundCount : null;
    return { estimates, missing, mse, medianError: estimates ? medianOf(errors) : null, within2Sigma, bound };
  }
}

class PointTally {
  private readonly ratios = {
    type: emptyRatio(),
    detected: emptyRatio(),
    falseAlarms: emptyRatio(),
    exact: emptyRatio(),
    integers: emptyRatio(),
    codes: emptyRatio(),
    within2Sigma: emptyRatio(),
  };
  private readonly values = new Map<ValueName, ValueTally>();
  private readonly classes = new Map<
    string,
    { hasRadar: boolean; right: Ratio; found: number; wrong: Map<string, number> }
  >();
  private readonly waveforms = new Map<string, Ratio>();
  private readonly mistakes: Mistake[] = [];

  add({ index, className, waveform, pulses, bounds }: Scored, outcome: Outcome): void {
    const { ratios } = this;
    const hasRadar = pulses > 0;
    note(hasRadar ? ratios.detected : ratios.falseAlarms, outcome.found > 0);
    if (hasRadar) note(ratios.type, outcome.right);
    if (hasRadar && waveform) note(entryOf(this.waveforms, waveform, emptyRatio), outcome.found > 0);
    note(ratios.exact, outcome.exact && outcome.right);
    note(ratios.integers, outcome.integersRight);
    note(ratios.codes, outcome.codeRight);
    for (const [name, error, sigma] of outcome.values) {
      const value = entryOf(this.values, name, () => new ValueTally());
      if (error === null) value.missing++;
      else value.errors.push(Math.abs(error));
      if (error === null || !sigma) continue;
      for (const ratio of [value.within2Sigma, ratios.within2Sigma]) note(ratio, Math.abs(error) <= 2 * sigma);
    }
    for (const [name, sigma] of bounds) {
      const value = entryOf(this.values, name, () => new ValueTally());
      value.boundSum += sigma ** 2;
      value.boundCount++;
    }
    const own = entryOf(this.classes, className, () => ({ hasRadar, right: emptyRatio(), found: 0, wrong: new Map() }));
    note(own.right, outcome.right);
    if (outcome.found > 0) own.found++;
    if (!outcome.right) own.wrong.set(outcome.calledAs, (own.wrong.get(outcome.calledAs) ?? 0) + 1);
    if (outcome.mistake && this.mistakes.length < MISTAKES_KEPT) this.mistakes.push({ index, ...outcome.mistake });
  }

  score(snr: number | null): PointScore {
    const values = Object.fromEntries([...this.values].map(([name, value]) => [name, value.score()]));
    const classes = [...this.classes].map(([name, { wrong, ...rest }]) => [
      name,
      { ...rest, mistakenFor: Object.fromEntries(wrong) },
    ]);
    return {
      snr,
      ...this.ratios,
      values,
      classes: Object.fromEntries(classes),
      waveforms: Object.fromEntries(this.waveforms),
      mistakes: this.mistakes,
    };
  }
}

/** What a tally needs to know. The shards of one evaluation share it. */
export interface Heading {
  readonly dataset: string;
  readonly seed: number;
  readonly examples: number;
  readonly pointsDb?: readonly number[];
  readonly contestants: readonly Contestant[];
}

function pointOf(snrDb: number | null, pointsDb: readonly number[] | undefined): number | null {
  if (snrDb === null) return null;
  // Adding 0 turns −0 into 0.
  if (!pointsDb) return DEFAULT_STEP_DB * Math.round(snrDb / DEFAULT_STEP_DB) + 0;
  return pointsDb.reduce((a, b) => (Math.abs(b - snrDb) < Math.abs(a - snrDb) ? b : a));
}

async function scoreModels(
  { pointsDb, contestants }: Heading,
  examples: AsyncIterable<Scored> | Iterable<Scored>,
): Promise<ModelScore[]> {
  const points = new Map<number | null, PointTally[]>();
  for await (const example of examples) {
    const tallies = entryOf(points, pointOf(example.snrDb, pointsDb), () => contestants.map(() => new PointTally()));
    for (const [index, outcome] of example.outcomes.entries()) tallies[index].add(example, outcome);
  }
  const sorted = [...points].sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  return contestants.map((contestant, index) => ({
    ...contestant,
    points: sorted.map(([snr, tallies]) => tallies[index].score(snr)),
  }));
}

/** The yardstick for a detector: a threshold on power that knows the noise's, set to make as many false alarms. */
async function scoreEnergyDetector(
  heading: Heading,
  examples: readonly Scored[],
  rival: ModelScore,
): Promise<ModelScore[]> {
  const quiet = examples.filter(({ pulses }) => pulses === 0).map(({ energy = 0 }) => energy);
  if (quiet.length === 0 || examples.some(({ energy }) => energy === undefined)) return [];
  const falseAlarms = sumOf(rival.points.map((point) => point.falseAlarms.count));
  const threshold = quiet.sort((a, b) => b - a)[falseAlarms] ?? 0;
  const judged = examples.map((example) => {
    const { className, pulses, energy = 0 } = example;
    return { ...example, outcomes: [detectionOutcome(className, pulses > 0, Number(energy > threshold))] };
  });
  return scoreModels({ ...heading, contestants: [{ name: 'energy detector', kind: 'detector' }] }, judged);
}

export async function tally(heading: Heading, examples: AsyncIterable<Scored> | Iterable<Scored>): Promise<Evaluation> {
  const detector = heading.contestants.findIndex(({ kind }) => kind === 'detector');
  const kept: Scored[] = [];
  async function* keeping(): AsyncGenerator<Scored> {
    for await (const example of examples) {
      if (detector >= 0) kept.push({ ...example, outcomes: [], bounds: [] });
      yield example;
    }
  }
  const models = await scoreModels(heading, keeping());
  if (detector >= 0) models.push(...(await scoreEnergyDetector(heading, kept, models[detector])));
  return {
    format: EVALUATION_FORMAT,
    version: EVALUATION_VERSION,
    dataset: heading.dataset,
    seed: heading.seed,
    models,
  };
}
