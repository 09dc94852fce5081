import { Random } from '../../dsp/random.js';
import { inputsOf, targetsOf } from '../../model/baselines/heads.js';
import { exampleEncoder } from '../../model/encode-example.js';
import type { PulseModel } from '../../model/presets.js';
import { type Example, serveExamples } from '../../model/training/serve-examples.js';
import type { Framed } from '../../model/training-box.js';
import { openPulses, type PulseSource } from './pulses.js';

export interface ExampleWork {
  readonly source: PulseSource;
  readonly model: PulseModel;
  readonly seed: number;
}

/** Names the random stream that cuts and boxes an example, as against those that draw it. */
const FRAMING_STREAM = 7;

function encoderOf(model: PulseModel): (example: Framed, random: Random) => Example {
  if (model.kind === 'sig2text') return exampleEncoder(model.vocabulary, model.frontEnd, model.architecture.steps);
  return ({ capture, pulse }) => ({ ...inputsOf(model, capture), ...targetsOf(model, pulse, capture) });
}

export default serveExamples(({ source, model, seed }: ExampleWork) => {
  const pulseAt = openPulses(source, seed);
  const encode = encoderOf(model);
  return async (index) => {
    const framed = await pulseAt(index);
    return framed && encode(framed, new Random(seed, index, FRAMING_STREAM));
  };
});
