/** Runs models on examples and scores them. One lives in each worker. */
import { InputError } from '../../compiler/errors.js';
import type { Capture } from '../../dsp/iq.js';
import { loadBackgrounds } from '../../io/backgrounds.js';
import { DatasetFolder } from '../../io/dataset-folder.js';
import { type CaptureFile, openCaptureFile, readCapture } from '../../io/open.js';
import type { Recording } from '../../io/recording.js';
import { loadProposer } from '../../model/proposer.js';
import { drawExample } from '../../synth/example.js';
import { cramerRaoBound } from '../fit/bound.js';
import { lazyProposer, NO_MODEL } from '../lazy-proposer.js';
import { type FoundPulse, parseCapture, parseRecording } from '../parse.js';
import { type Case, claimOf, type Origin } from './cases.js';
import { type Claim, detectionOutcome, type Outcome, outcomeOf, type Truth, type ValueName } from './outcome.js';

export interface Contestant {
  readonly name: string;
  /** A detector says only whether a radar is there, and predictions were made elsewhere. */
  readonly kind: 'parser' | 'detector' | 'predictions';
  /** A folder or a shipped model's name. A parser without one searches blind. */
  readonly model?: string;
  readonly single?: boolean;
  readonly modelOnly?: boolean;
}

export interface ScorerSetup {
  readonly origin: Origin;
  readonly contestants: readonly Contestant[];
}

export interface Task extends Case {
  /** By contestant, for those that are predictions. */
  readonly given: readonly (readonly Claim[] | undefined)[];
}

/** One example, with each contestant's outcome. */
export interface Scored {
  readonly index: number;
  readonly snrDb: number | null;
  readonly className: string;
  readonly waveform?: string;
  readonly pulses: number;
  /** The example's mean power over its noise's, where that is known. */
  readonly energy?: number;
  /** The Cramér-Rao bound of each value, as a standard deviation. */
  readonly bounds: readonly (readonly [ValueName, number])[];
  readonly outcomes: readonly Outcome[];
}

interface Loaded {
  readonly capture: Capture;
  /** A file knows more than its samples do, such as that they were real. */
  readonly recording?: Recording;
  readonly truth: Truth;
  readonly waveform?: string;
  /** In samples whose mean power is 1. */
  readonly noisePower?: number;
}

type Answerer = (example: Loaded) => Promise<readonly Claim[]>;

async function loaderFor(origin: Origin): Promise<(example: Case) => Promise<Loaded>> {
  if (origin.kind === 'spec') {
    const backgrounds = await loadBackgrounds([origin.dataset]);
    return async ({ index, seed, snrDb }) => {
      const capture = drawExample(origin.dataset, index, { seed, snrDb: snrDb ?? undefined, backgrounds });
      const pulses = capture.pulses.map(({ pulse, startS }) => claimOf(pulse, startS));
      const { className, waveform, noisePower } = capture;
      return { capture, waveform, noisePower, truth: { className, pulses, isCounted: true } };
    };
  }
  if (origin.kind === 'folder') {
    const folder = new DatasetFolder(origin.folder);
    return async ({ index, truth }) => {
      const capture = await folder.example(index);
      return {
        capture,
        waveform: capture.label.waveform,
        noisePower: capture.label.noise_power,
        truth: truth as Truth,
      };
    };
  }
  let open: { path: string; file: CaptureFile } | undefined;
  return async ({ file: path = '', row = 0, truth }) => {
    if (open?.path !== path) open = { path, file: await openCaptureFile(path, origin.readOptions, () => {}) };
    if (!Number.isInteger(row) || row < 0 || row >= open.file.count) {
      throw new InputError(`a label names row ${row} of ${path}, whose rows are 0 to ${open.file.count - 1}`);
    }
    const recording = await open.file.recording(row);
    return { capture: await readCapture(recording), recording, truth: truth as Truth };
  };
}

async function answererFor({ kind, model, single, modelOnly }: Contestant): Promise<Answerer | undefined> {
  if (kind === 'predictions') return undefined;
  if (kind === 'detector') {
    const detector = await (await import('../../model/detector/detector.js')).loadDetector(model);
    return async ({ capture }) =>
      (await detector.detect(capture.samples)).some(({ radar }) => radar) ? [{ values: {} }] : [];
  }
  const options = {
    proposer: model === undefined ? lazyProposer(NO_MODEL) : await loadProposer(model),
    single,
    modelOnly,
  };
  return async ({ capture, recording }) => {
    const pulses: FoundPulse[] = recording ? [] : await parseCapture(capture, options);
    if (recording) for await (const pulse of parseRecording(recording, options)) pulses.push(pulse);
    pulses.sort((a, b) => Number(b.text !== null) - Number(a.text !== null) || b.significance - a.significance);
    return pulses.map((pulse) => claimOf(pulse, pulse.start));
  };
}

function boundsOf({ capture, truth }: Loaded, snrDb: number | null): Scored['bounds'] {
  const { parts, values } = truth.pulses.at(0) ?? {};
  if (!parts || !values?.pw || snrDb === null) return [];
  const sigmas = cramerRaoBound({ parts, pw: values.pw }, capture, snrDb).flatMap((part) => Object.entries(part));
  return (sigmas as [ValueName, number][]).filter(([, sigma]) => Number.isFinite(sigma) && sigma > 0);
}

export async function createScorer({
  origin,
  contestants,
}: ScorerSetup): Promise<(tasks: readonly Task[]) => Promise<Scored[]>> {
  const load = await loaderFor(origin);
  const answerers = await Promise.all(contestants.map(answererFor));
  const needsBounds = contestants.some(({ kind }) => kind !== 'detector');
  return async (tasks) => {
    const scored: Scored[] = [];
    for (const task of tasks) {
      const example = await load(task);
      const { truth, waveform, noisePower } = example;
      const outcomes: Outcome[] = [];
      for (const [index, answerer] of answerers.entries()) {
        const answers = (await answerer?.(example)) ?? task.given[index] ?? [];
        outcomes.push(
          contestants[index].kind === 'detector'
            ? detectionOutcome(truth.className, truth.pulses.length > 0, answers.length)
            : outcomeOf(truth, answers),
        );
      }
      const bounds = needsBounds ? boundsOf(example, task.snrDb) : [];
      scored.push({
        index: task.index,
        snrDb: task.snrDb,
        className: truth.className,
        waveform,
        energy: noisePower ? 1 / noisePower : undefined,
        pulses: truth.pulses.length,
        bounds,
        outcomes,
      });
    }
    return scored;
  };
}
