/** Scores models, and other models' predictions, on a test set. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, UsageError } from '../../compiler/errors.js';
import { type Shard, shareRange } from '../../io/shard.js';
import { defaultJobs, mapInWorkers } from '../../io/workers.js';
import {
  MODEL_FORMAT,
  MODEL_VERSION,
  type ModelRecord,
  modelFolder,
  RECORD_FILE,
  readVersioned,
} from '../../model/folder.js';
import { NO_MODEL } from '../lazy-proposer.js';
import type { TestSet } from './cases.js';
import type { Predictions } from './labelled.js';
import type { Evaluation } from './result.js';
import type { Contestant, Scored, Task } from './scorer.js';
import { type Heading, tally } from './tally.js';

export interface EvaluateOptions {
  /** Folders or shipped models' names, of parsers or detectors. `none` is the fit with no network. */
  readonly models?: readonly string[];
  readonly single?: boolean;
  readonly modelOnly?: boolean;
  readonly predictions?: readonly Predictions[];
  /** Only recorded in the results. The test set has used it already. */
  readonly seed?: number;
  readonly jobs?: number;
  readonly onProgress?: (examples: number) => void;
}

/** Long enough to hide the cost of a message, and short enough to keep every core busy to the end. */
const BATCH_EXAMPLES = 8;

async function kindOf(model: string): Promise<string> {
  const path = join(modelFolder(model), RECORD_FILE);
  if (!existsSync(path)) throw new InputError(`${model} is not a model folder: it has no ${RECORD_FILE}`);
  return (await readVersioned<ModelRecord>(path, MODEL_FORMAT, MODEL_VERSION)).kind;
}

/** Predictions for some other dataset would score 0% with no word of why. */
async function checkAnswers(predictions: Predictions, set: TestSet): Promise<void> {
  for (let position = 0; position < set.count; position++) {
    if (predictions.answersTo(await set.caseAt(position)).length > 0) return;
  }
  throw new InputError(
    `${predictions.name} answers no example of ${set.name}. Its rows need an index, or a file and row`,
  );
}

async function contestantOf(model: string, { single, modelOnly }: EvaluateOptions): Promise<Contestant> {
  if (model === NO_MODEL && modelOnly) throw new UsageError('--model-only needs a model, not --model none');
  if (model !== NO_MODEL && (await kindOf(model)) === 'detector') return { name: model, kind: 'detector', model };
  const name = [model === NO_MODEL ? 'no network' : model, single && '--single', modelOnly && '--model-only'];
  return {
    name: name.filter(Boolean).join(' '),
    kind: 'parser',
    model: model === NO_MODEL ? undefined : model,
    single,
    modelOnly,
  };
}

export async function headingOf(set: TestSet, options: EvaluateOptions): Promise<Heading> {
  const { models = ['default'], predictions = [], seed = 0 } = options;
  if (predictions.length > 0 && set.origin.kind === 'spec') {
    throw new UsageError(
      'predictions are made on stored examples. Build them with sig2text dataset, and give eval that folder',
    );
  }
  for (const source of predictions) await checkAnswers(source, set);
  const contestants = await Promise.all(models.map((model) => contestantOf(model, options)));
  contestants.push(...predictions.map(({ name }) => ({ name, kind: 'predictions' as const })));
  return { dataset: set.name, seed, examples: set.count, pointsDb: set.pointsDb, contestants };
}

async function* batchesOf(
  set: TestSet,
  { contestants }: Heading,
  options: EvaluateOptions,
  shard?: Shard,
): AsyncGenerator<Task[]> {
  const { predictions = [] } = options;
  const [first, end] = shareRange(set.count, shard);
  for (let start = first; start < end; start += BATCH_EXAMPLES) {
    const tasks: Task[] = [];
    for (let position = start; position < Math.min(end, start + BATCH_EXAMPLES); position++) {
      const example = await set.caseAt(position);
      const ofModels = Array(contestants.length - predictions.length);
      tasks.push({ ...example, given: [...ofModels, ...predictions.map((source) => source.answersTo(example))] });
    }
    yield tasks;
  }
}

/** Each example's outcomes, in order, whatever the number of jobs. */
export async function* scoreExamples(
  set: TestSet,
  heading: Heading,
  options: EvaluateOptions,
  shard?: Shard,
): AsyncGenerator<Scored> {
  const setup = { origin: set.origin, contestants: heading.contestants };
  const batches = batchesOf(set, heading, options, shard);
  const jobs = Math.min(options.jobs ?? defaultJobs(), Math.ceil(set.count / BATCH_EXAMPLES));
  async function* onThisThread(): AsyncGenerator<Scored[]> {
    const score = await (await import('./scorer.js')).createScorer(setup);
    for await (const tasks of batches) yield await score(tasks);
  }
  const results =
    jobs > 1 ? mapInWorkers<Task[], Scored[]>('eval', batches, { jobs, workerData: setup }) : onThisThread();
  for await (const scored of results) {
    options.onProgress?.(scored.length);
    yield* scored;
  }
}

export async function evaluate(set: TestSet, options: EvaluateOptions = {}): Promise<Evaluation> {
  const heading = await headingOf(set, options);
  return tally(heading, scoreExamples(set, heading, options));
}
