/** The cut and the box through which the network sees a training example: the same mix that parsing will show it. */
import type { TimedPulse } from '../compiler/backward/sentence-tokens.js';
import { bandOf } from '../compiler/pulse.js';
import { type Box, wholeBox } from '../dsp/find/box.js';
import { findBoxes } from '../dsp/find/boxes.js';
import { type Capture, sampleCount, sliceIq } from '../dsp/iq.js';
import type { Random } from '../dsp/random.js';
import { surroundOf } from './front-end.js';
import { boxOfPulse } from './pulse-box.js';

/** The shares of examples that are cut to no margin, as in a file that holds just the pulse, and to a small one. */
const FILLING_SHARE = 0.08;
const SNUG_SHARE = 0.12;
const SNUG_MARGIN = 0.3;
/** A scan hands over a pulse with no more than this many of its lengths on either side. */
const WIDEST_MARGIN = 2;
/** The share that gets the box of a rough first answer, as on a second look. */
const SECOND_LOOK_SHARE = 0.2;
/** Under this score the finder is often wrong, and parsing also asks about the whole capture. */
const DOUBTFUL_SCORE = 30;
const WHOLE_SHARE_IN_DOUBT = 0.4;
/** A picture that misses more of the pulse than this teaches nothing. */
const MIN_TIME_SEEN = 0.75;
const MIN_BAND_SEEN = 0.65;

export interface Framed extends TimedPulse {
  readonly capture: Capture;
}

/** The example with some of the noise around its pulse cut off. */
export function cutExample({ capture, pulse, startS }: Framed, random: Random): Framed {
  const { samples, sampleRateHz } = capture;
  const length = pulse.pw * sampleRateHz;
  const draw = random.uniform();
  const margin = (): number => {
    if (draw < FILLING_SHARE) return 0;
    return length * (draw < FILLING_SHARE + SNUG_SHARE ? random.uniform(0, SNUG_MARGIN) : WIDEST_MARGIN);
  };
  const first = Math.max(0, Math.round(startS * sampleRateHz - margin()));
  const end = Math.min(sampleCount(samples), Math.ceil(startS * sampleRateHz + length + margin()));
  return {
    capture: { ...capture, samples: sliceIq(samples, first, end) },
    pulse,
    startS: startS - first / sampleRateHz,
  };
}

function shareWithin(low: number, high: number, outerLow: number, outerHigh: number): number {
  if (high === low) return low >= outerLow && low <= outerHigh ? 1 : 0;
  return (Math.min(high, outerHigh) - Math.max(low, outerLow)) / (high - low);
}

function shows(box: Box, { capture, pulse }: Framed, truth: Box): boolean {
  const seen = surroundOf(box, sampleCount(capture.samples));
  const [low, high] = bandOf(pulse).map((hz) => (hz - capture.centerHz) / capture.sampleRateHz);
  return (
    shareWithin(truth.first, truth.end, seen.first, seen.end) >= MIN_TIME_SEEN &&
    shareWithin(low, high, seen.low, seen.high) >= MIN_BAND_SEEN
  );
}

function roughly({ first, end, low, high }: Box, random: Random): Box {
  const shift = (span: number, share: number): number => span * share * random.normal();
  const halfWidth = ((high - low) / 2) * Math.exp(random.uniform(-0.2, 0.5));
  const center = (low + high) / 2 + shift(high - low, 0.05);
  return {
    first: first + shift(end - first, 0.035),
    end: end + shift(end - first, 0.035),
    low: center - halfWidth,
    high: center + halfWidth,
  };
}

export function trainingBox(example: Framed, random: Random): Box {
  const { capture, pulse, startS } = example;
  const truth = boxOfPulse(pulse, startS, capture);
  if (random.uniform() < SECOND_LOOK_SHARE) return roughly(truth, random);
  const [found] = findBoxes(capture.samples, 1);
  if (found.score < DOUBTFUL_SCORE && random.uniform() < WHOLE_SHARE_IN_DOUBT)
    return wholeBox(sampleCount(capture.samples));
  return shows(found, example, truth) ? found : roughly(truth, random);
}
