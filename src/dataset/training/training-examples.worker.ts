import { Random } from '../../dsp/random.js';
import { exampleEncoder } from '../../model/encode-example.js';
import type { NetworkDescription } from '../../model/network.js';
import { serveExamples } from '../../model/training/serve-examples.js';
import { openPulses, type PulseSource } from './pulses.js';

export interface ExampleWork {
  readonly source: PulseSource;
  readonly model: NetworkDescription;
  readonly seed: number;
}

/** Names the random stream that cuts and boxes an example, as against those that draw it. */
const FRAMING_STREAM = 7;

export default serveExamples(async ({ source, model, seed }: ExampleWork) => {
  const pulseAt = await openPulses(source, seed);
  const encode = exampleEncoder(model.vocabulary, model.frontEnd, model.architecture.steps);
  return async (index) => {
    const framed = await pulseAt(index);
    return framed && encode(framed, new Random(seed, index, FRAMING_STREAM));
  };
});
