/** A labelled capture as the arrays that one step of teacher forcing takes. */
import { Automaton } from '../compiler/backward/automaton.js';
import { tokensOf } from '../compiler/backward/sentence-tokens.js';
import { firstLevel, START, type Vocabulary } from '../compiler/backward/vocabulary.js';
import { InputError } from '../compiler/errors.js';
import { printPulse } from '../compiler/print-pulse.js';
import { wholeBox } from '../dsp/find/box.js';
import { sampleCount } from '../dsp/iq.js';
import type { Random } from '../dsp/random.js';
import { type FrontEnd, pictureOf } from './front-end.js';
import { cutExample, type Framed, trainingBox } from './training-box.js';

/** A relative level's neighbours are nearly right, so its target is a Gaussian of this many levels. */
const LEVEL_SPREAD = 0.9;
/** So narrow that a target is one token. */
const SHARP_SPREAD = 0.05;

export type EncodedExample = {
  readonly image: Float32Array;
  readonly context: Float32Array;
  /** For each step: the token chosen before, and the last one that the grammar forced since. */
  readonly tokens: Int32Array;
  readonly cues: Int32Array;
  /** For each step: the centre and width of its target over the token numbers, and whether it counts. */
  readonly targets: Float32Array;
  readonly spreads: Float32Array;
  readonly weights: Float32Array;
};

export function exampleEncoder(
  vocabulary: Vocabulary,
  frontEnd: FrontEnd,
  steps: number,
): (example: Framed, random: Random) => EncodedExample {
  const automaton = new Automaton(vocabulary);
  return (whole, random) => {
    const example = frontEnd.zoom ? cutExample(whole, random) : whole;
    const box = frontEnd.zoom ? trainingBox(example, random) : wholeBox(sampleCount(example.capture.samples));
    const { image, context, frame } = pictureOf(frontEnd, example.capture, box);
    const sentence = tokensOf(vocabulary, example, frame);
    if (!sentence) throw new InputError(`the model has no words for "${printPulse(example.pulse)}"`);

    const tokens = new Int32Array(steps);
    const cues = new Int32Array(steps);
    const targets = new Float32Array(steps);
    const spreads = new Float32Array(steps).fill(SHARP_SPREAD);
    const weights = new Float32Array(steps);
    let { state, forced } = automaton.start;
    let previous = START;
    for (let step = 0, index = forced.length; step < steps && index < sentence.length; step++) {
      const { id, known } = sentence[index];
      const token = state.nearestChoice(id);
      const isSoft = frontEnd.zoom && token >= firstLevel(vocabulary);
      tokens[step] = previous;
      cues[step] = forced.at(-1) ?? START;
      targets[step] = isSoft ? id : token;
      if (isSoft) spreads[step] = LEVEL_SPREAD;
      weights[step] = known ? 1 : 0;
      ({ state, forced } = state.advance(token));
      previous = token;
      index += 1 + forced.length;
    }
    return { image, context, tokens, cues, targets, spreads, weights };
  };
}
