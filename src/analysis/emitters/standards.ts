/** Which regulatory test signals an emitter could be. They are read from the standard library. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { type Bounds, boundsOf } from '../../compiler/bounds.js';
import type { PartTemplate, Signal, Train } from '../../compiler/program.js';
import { meanGapsS, mostPulsesInBurst } from '../../compiler/train-bounds.js';
import { loadSpec } from '../../io/spec.js';
import type { Emitter, StandardsOf } from './emitters.js';

const LIBRARIES = ['fcc', 'etsi', 'cbrs'];
/** By how much a measured value may pass its bounds, besides three of its deviations. */
const SLACK = { pw: 0.1, pri: 0.005, B: 0.1 } as const;
/** Pulses at a burst's ends may have been missed, or lie outside the recording. */
const LEAST_PULSES_SHARE = 0.5;
/** Jitter below this may be no more than error in the measured times. */
const LEAST_JITTER = 0.01;

function isWithin(value: number, [low, high]: Bounds, slack: number, sigma = 0): boolean {
  return value >= low * (1 - slack) - 3 * sigma && value <= high * (1 + slack) + 3 * sigma;
}

function hasModulation(emitter: Emitter, template: PartTemplate): boolean {
  const [part] = emitter.parts;
  // The standards leave a phase code's choice open.
  if (modulationOf(template.type).family === 'PM') return modulationOf(part.type).family === 'PM';
  if (part.type !== template.type) return false;
  if (template.B === undefined) return true;
  const [low, high] = boundsOf(template.B);
  return isWithin(part.B ?? 0, [emitter.marks.includes('band-edge') ? 0 : low, high], SLACK.B, part.sigma.B);
}

function hasRhythm({ pri, priSigma, jitter }: Emitter, { repetition }: Train): boolean {
  if (!pri.every((gap) => isWithin(gap, meanGapsS(repetition), SLACK.pri, priSigma))) return false;
  const [value] = repetition.values;
  if (typeof value !== 'number' && value.per === 'pulse') return true;
  const cycle = repetition.stagger ? boundsOf(repetition.stagger.count) : ([1, 1] as const);
  return jitter < LEAST_JITTER && isWithin(pri.length, cycle, 0);
}

function hasCount(emitter: Emitter, train: Train): boolean {
  if (!train.size) return true;
  const { kind, value } = train.size;
  const perUnit = { pulses: 1, cycles: emitter.pri.length, dwell: 1 / (emitter.pri[0] ?? Infinity) }[kind];
  const [least, most] = boundsOf(value).map((size) => Math.ceil(size * perUnit));
  const pulses = emitter.bursts?.pulses ?? emitter.pulses;
  return pulses >= LEAST_PULSES_SHARE * least && pulses <= Math.min(most + 1, mostPulsesInBurst(train));
}

function isConsistent(emitter: Emitter, { pulse, train }: Signal): boolean {
  if (!train || emitter.pri.length === 0 || emitter.parts.length !== pulse.parts.length) return false;
  const isBandCut = emitter.marks.includes('band-edge');
  const [shortest, longest] = boundsOf(pulse.pw);
  return (
    pulse.parts[0].options.some((template) => hasModulation(emitter, template)) &&
    isWithin(emitter.pw, [isBandCut ? 0 : shortest, longest], SLACK.pw, emitter.pwSigma) &&
    hasRhythm(emitter, train) &&
    hasCount(emitter, train)
  );
}

/** Gives names such as `FCC fcc2`. Carriers are not compared, since test signals are sent on any channel. */
export function loadStandards(): StandardsOf {
  const signals = LIBRARIES.flatMap((library) =>
    loadSpec(`std/${library}`).program.blocks.flatMap((block) =>
      block.kind === 'waveform' ? [{ name: `${library.toUpperCase()} ${block.name}`, signal: block.signal }] : [],
    ),
  );
  return (emitter) => signals.filter(({ signal }) => isConsistent(emitter, signal)).map(({ name }) => name);
}
