/**
 * The Sig2text paper's baselines do not write sentences. They have fixed heads: one picks the modulation, and one for
 * each parameter gives its value. This is how a pulse becomes their inputs and targets, and their outputs a pulse.
 */
import { type ModulationName, modulationOf } from '../../../grammar/catalogue.js';
import { costasCodes } from '../../../grammar/costas.js';
import { PARAMETERS, type Parameter, type ScalarName } from '../../../grammar/parameters.js';
import { InputError } from '../../compiler/errors.js';
import { printPulse } from '../../compiler/print-pulse.js';
import type { Part, Pulse } from '../../compiler/pulse.js';
import { isValidValue } from '../../compiler/validity.js';
import { wholeBox } from '../../dsp/find/box.js';
import { type Capture, energyOf, sampleCount } from '../../dsp/iq.js';
import type { ModelDescription } from '../folder.js';
import { type FrontEnd, pictureOf } from '../front-end.js';
import type { EncoderArchitecture } from '../networks/architecture.js';

export interface HeadsDescription extends ModelDescription {
  readonly kind: 'heads';
  /** MTViT looks at a picture, and JMRPE-Net at this many samples of the real part. */
  readonly body: { readonly encoder: EncoderArchitecture; readonly frontEnd: FrontEnd } | { readonly samples: number };
  readonly types: readonly ModulationName[];
  /** What a head's output of 1 stands for: in sample rates for a frequency, and in samples for a time. */
  readonly units: Readonly<Partial<Record<ScalarName, number>>>;
}

/** No head gives a code, so a Costas answer has the first code of this length. */
const STAND_IN_HOPS = 4;
/** In units: a head may give a value of 0 or less, which no sentence may have. */
const LEAST_VALUE = 1e-3;

export function inputsOf({ body }: HeadsDescription, capture: Capture): Record<string, Float32Array> {
  const { samples } = capture;
  if ('encoder' in body) {
    const { image, context } = pictureOf(body.frontEnd, capture, wholeBox(sampleCount(samples)));
    return { image, context };
  }
  const gain = Math.sqrt((2 * sampleCount(samples)) / (energyOf(samples) || 1));
  return { samples: new Float32Array(body.samples).map((_, index) => gain * (samples[2 * index] ?? 0)) };
}

/** Each head's name, and the SI value of its outputs 0 and 1. */
function scalesOf({ units }: HeadsDescription, { sampleRateHz, centerHz }: Capture) {
  return (Object.entries(units) as [ScalarName, number][]).map(([name, unit]) => {
    const { kind } = PARAMETERS[name];
    const size = kind === 'frequency' ? sampleRateHz : kind === 'time' ? 1 / sampleRateHz : 1;
    return { name, zero: name === 'cf' ? centerHz : 0, unit: unit * size };
  });
}

export function targetsOf(model: HeadsDescription, pulse: Pulse, capture: Capture): Record<string, number[]> {
  const [part] = pulse.parts;
  if (pulse.parts.length > 1 || !model.types.includes(part.type)) {
    throw new InputError(`this network has no head for "${printPulse(pulse)}". It knows ${model.types.join(', ')}`);
  }
  const scales = scalesOf(model, capture);
  return {
    type: model.types.map((type) => Number(type === part.type)),
    values: scales.map(({ name, zero, unit }) => ((part[name] ?? zero) - zero) / unit),
    present: scales.map(({ name }) => Number(name in part)),
  };
}

function nearestValid(type: ModulationName, name: ScalarName, value: number): number {
  let whole = Math.max(1, Math.round(value));
  // Only a least value and evenness bound the whole numbers of the paper's classes, so the next valid one is near.
  while (!isValidValue(type, name, whole) && whole < value + 3) whole++;
  return whole;
}

export function partOf(model: HeadsDescription, type: ModulationName, outputs: Float32Array, capture: Capture): Part {
  const scales = scalesOf(model, capture);
  const { parameters, sweep } = modulationOf(type);
  const values = (['cf', ...parameters] as const).map((name) => {
    if (name === 'Code') return [name, costasCodes(STAND_IN_HOPS)[0]];
    const head = scales.findIndex((scale) => scale.name === name);
    if (head < 0) return [name, (PARAMETERS[name] as Parameter).default];
    const { zero, unit } = scales[head];
    const value = zero + unit * (name === 'cf' ? outputs[head] : Math.max(LEAST_VALUE, outputs[head]));
    return [name, PARAMETERS[name].kind === 'integer' ? nearestValid(type, name, value) : value];
  });
  return { type, sweep, ...Object.fromEntries(values) };
}
