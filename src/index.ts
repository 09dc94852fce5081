/** The public API. */
export { CATALOGUE, type ModulationName } from '../grammar/catalogue.js';
export { InputError } from './compiler/errors.js';
export { bandOf, type Part, type Pulse } from './compiler/pulse.js';
export type { Capture, Iq, Receiver } from './dsp/iq.js';
export { synthesisePulse } from './synth/pulse.js';
