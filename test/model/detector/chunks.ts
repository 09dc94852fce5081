import { compileOrThrow } from '../../../src/compiler/compile.js';
import { Rendering } from '../../../src/synth/rendering.js';

/** A scene at 20 MS/s. Its seed is not one that the detector was trained on. */
export function sceneOf(body, durationUs = 2048, seed = 900) {
  const { blocks } = compileOrThrow(`scene s { fs 20MHz duration ${durationUs} seed ${seed}\n${body}\n}`);
  return new Rendering(blocks).window();
}
