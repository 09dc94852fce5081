/** How a run trains: everything but the network and the examples. */
import type { Optimiser } from './choices.js';

export interface Recipe {
  readonly optimiser: Optimiser;
  readonly batchSize: number;
  /** The highest learning rate. */
  readonly rate: number;
  /** Cuts the rate by a factor at intervals. Without it, the rate warms up and then falls along a cosine. */
  readonly rateCuts?: { readonly everySteps: number; readonly factor: number };
  /** Of matrices and kernels. With `sgd` it is an L2 term in the gradient. */
  readonly weightDecay: number;
  /** The gradient is scaled down to this length at most. */
  readonly clipNorm?: number;
  /** The run ends at whichever of these comes first. It needs one. */
  readonly steps?: number;
  readonly minutes?: number;
  readonly seed: number;
  /** Examples that are kept out of training, to validate on. */
  readonly heldOut: number;
  /** Ends the run once this many validations in a row, at this interval, bring no lower loss, and keeps the best. */
  readonly earlyStop?: { readonly everySteps: number; readonly patience: number };
  /** How many steps use each batch, where examples take longer to make than to learn from. */
  readonly reuse?: number;
}

export interface Position {
  /** Steps done. */
  readonly step: number;
  readonly elapsedS: number;
}

const WARM_UP_SHARE = 0.03;
/** Where the cosine ends, as a share of the highest rate. */
const FINAL_RATE = 0.01;

/** From 0 to 1. */
export function shareDone({ steps = Infinity, minutes = Infinity }: Recipe, { step, elapsedS }: Position): number {
  return Math.min(1, Math.max(step / steps, elapsedS / (60 * minutes)));
}

/** The learning rate of the next step. */
export function rateAt(recipe: Recipe, position: Position): number {
  const { rate, rateCuts } = recipe;
  if (rateCuts) return rate * rateCuts.factor ** Math.floor(position.step / rateCuts.everySteps);
  const share = shareDone(recipe, { ...position, step: position.step + 0.5 });
  if (share < WARM_UP_SHARE) return (rate * share) / WARM_UP_SHARE;
  const cosine = (1 + Math.cos((Math.PI * (share - WARM_UP_SHARE)) / (1 - WARM_UP_SHARE))) / 2;
  return rate * (FINAL_RATE + (1 - FINAL_RATE) * cosine);
}
