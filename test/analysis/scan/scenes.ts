import { parseCapture } from '../../../src/analysis/parse.js';
import { compileOrThrow } from '../../../src/compiler/compile.js';
import { selectBlocks } from '../../../src/compiler/select.js';
import { Rendering } from '../../../src/synth/rendering.js';

export function render(spec: string, options = {}) {
  const blocks = selectBlocks(compileOrThrow(spec)).filter((block) => block.kind !== 'dataset');
  return new Rendering(blocks, options);
}

/** By the blind fit, so that these tests do not depend on the network. */
export const parseBlind = (capture) => parseCapture(capture, { proposer: null });

export function parseSpec(spec: string, options = {}) {
  return parseBlind(render(spec, options).capture());
}

export const typesOf = (pulses) => pulses.map(({ parts }) => parts.map(({ type }) => type).join('+') || 'unknown');
