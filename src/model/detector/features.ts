/** The detector's front end: a chunk becomes a row of features for each of its suspects. Training uses it too. */
import type { Iq } from '../../dsp/iq.js';
import { CARRIER_FEATURES, writeCarrierFeatures } from './carrier-features.js';
import { ENVELOPE_FEATURES, writeEnvelopeFeatures } from './envelope-features.js';
import { SHAPE_FEATURES, writeShapeFeatures } from './shape-features.js';
import { BINS, SUSPECTS, survey, surveyChunk } from './survey.js';

export const FEATURES = SHAPE_FEATURES + CARRIER_FEATURES + ENVELOPE_FEATURES;

/** Writes `SUSPECTS × FEATURES` values, each within ±4, and leaves the suspects in `survey`. */
export function writeFeatures(chunk: Iq, out: Float32Array, first: number): void {
  surveyChunk(chunk);
  let at = first;
  for (let rank = 0; rank < SUSPECTS; rank++) {
    const suspect = survey.suspects[rank];
    const cell = suspect.frame * BINS + suspect.bin;
    const scale = 2 / (survey.power[cell] + survey.power[cell + BINS]);
    at = writeShapeFeatures(suspect, scale, out, at);
    at = writeCarrierFeatures(suspect, scale, out, at);
    at = writeEnvelopeFeatures(suspect, scale, out, at);
  }
}
