/** One whole training step as a graph: loss, gradient and update. Its state goes in, and comes out a step older. */
import * as tf from '@tensorflow/tfjs';
import { batched, type Graph, mapValues, sizeOf, type Task, type Tensors } from '../task.js';
import { byName, type Layout, unflatten } from './layout.js';
import type { Recipe } from './recipe.js';

/** Running means of the gradient and of its square go with the weights. */
export const STATE_PARTS = ['weights', 'momentum', 'power'] as const;
export type State<Vector> = Readonly<Record<(typeof STATE_PARTS)[number], Vector>>;

const MOMENTUM = 0.9;
const POWER_MEMORY = 0.99;
const EPSILON = 1e-8;
/** The quintic that Muon iterates to bring singular values near 1 (Jordan and others, 2024). */
const NEWTON_SCHULZ = { linear: 3.4445, cubic: -4.775, quintic: 2.0315, iterations: 5 };
/** Muon's update is scaled to the size that AdamW's usually has, so the two share a rate (Liu and others, 2025). */
const ADAM_UPDATE_RMS = 0.2;
/** A GPU sums one row on one group of threads, so the gradient's length is summed in rows of this many. */
const SUM_ROW = 1024;

/** The `schedule` input of step number `step`, from 0: the rate, and Adam's corrections for its means' start at zero. */
export function scheduleInput(rate: number, step: number): Float32Array {
  return Float32Array.of(rate, 1 / (1 - MOMENTUM ** (step + 1)), 1 / (1 - POWER_MEMORY ** (step + 1)));
}

function lengthOf(vector: tf.Tensor): tf.Tensor {
  const rows = tf.reshape(tf.pad(vector, [[0, SUM_ROW - (vector.size % SUM_ROW)]]), [-1, SUM_ROW]);
  return tf.sqrt(tf.sum(tf.sum(tf.square(rows), 1)));
}

const blend = (old: tf.Tensor, fresh: tf.Tensor, memory: number): tf.Tensor =>
  tf.add(tf.mul(old, memory), tf.mul(fresh, 1 - memory));

/** [count, rows, columns] → the nearest matrices with all singular values about 1. */
function orthogonalise(matrices: tf.Tensor): tf.Tensor {
  const { linear, cubic, quintic, iterations } = NEWTON_SCHULZ;
  const [, rows, columns] = matrices.shape;
  const isTall = rows > columns;
  let x = tf.div(matrices, tf.add(tf.sqrt(tf.sum(tf.square(matrices), [1, 2], true)), EPSILON));
  for (let iteration = 0; iteration < iterations; iteration++) {
    const gram = tf.matMul(x, x, isTall, !isTall);
    const factor = tf.add(tf.mul(gram, cubic), tf.mul(tf.matMul(gram, gram), quintic));
    x = tf.add(tf.mul(x, linear), isTall ? tf.matMul(x, factor) : tf.matMul(factor, x));
  }
  return tf.mul(x, ADAM_UPDATE_RMS * Math.sqrt(Math.max(rows, columns)));
}

/** Muon's update for the maps, which lead the vector. Those of one shape are worked on together. */
function muonUpdates(layout: Layout, direction: tf.Tensor): tf.Tensor[] {
  const maps = layout.slots.filter((slot) => slot.isMap);
  return [...new Set(maps.map((slot) => slot.shape.join()))].map((key) => {
    const alike = maps.filter((slot) => slot.shape.join() === key);
    const [{ offset, shape }] = alike;
    const values = tf.slice(direction, offset, alike.length * sizeOf(shape));
    return tf.reshape(orthogonalise(tf.reshape(values, [alike.length, -1, ...shape.slice(-1)])), [-1]);
  });
}

function update(layout: Layout, recipe: Recipe, old: State<tf.Tensor>, gradient: tf.Tensor, schedule: tf.Tensor) {
  const [rate, momentumCorrection, powerCorrection] = tf.split(schedule, 3);
  const mapsEnd = layout.slots.find((slot) => !slot.isMap)?.offset ?? layout.size;
  const decay = tf.mul(old.weights, tf.tensor1d(new Float32Array(layout.size).fill(recipe.weightDecay, 0, mapsEnd)));
  if (recipe.optimiser === 'sgd') {
    const momentum = tf.add(tf.mul(old.momentum, MOMENTUM), tf.add(gradient, decay));
    return { weights: tf.sub(old.weights, tf.mul(momentum, rate)), momentum, power: old.power };
  }
  const momentum = blend(old.momentum, gradient, MOMENTUM);
  const power = blend(old.power, tf.square(gradient), POWER_MEMORY);
  let change = tf.div(tf.mul(momentum, momentumCorrection), tf.add(tf.sqrt(tf.mul(power, powerCorrection)), EPSILON));
  if (recipe.optimiser === 'muon') {
    change = tf.concat([...muonUpdates(layout, blend(momentum, gradient, MOMENTUM)), tf.slice(change, mapsEnd)]);
  }
  return { weights: tf.sub(old.weights, tf.mul(tf.add(change, decay), rate)), momentum, power };
}

/** The loss and the task's other metrics, and the loss's gradient as one vector. */
function differentiate(task: Task, layout: Layout, weights: tf.Tensor, batch: Tensors) {
  let metrics: Tensors = {};
  const { grads } = tf.valueAndGrads((...tensors) => {
    // TensorFlow.js frees whatever the function makes and does not return.
    metrics = mapValues(task.loss(byName(layout, tensors), batch), (metric) => tf.keep(tf.clone(metric)));
    return metrics.loss;
  })(unflatten(layout, weights));
  return { metrics, gradient: tf.concat(grads.map((part) => tf.reshape(part, [-1]))) };
}

/** Takes a batch, `schedule` and `old.PART`; gives `new.PART`, the task's metrics and `gradientNorm`. */
export function stepGraph(task: Task, layout: Layout, recipe: Recipe): Graph {
  const stateInputs = Object.fromEntries(STATE_PARTS.map((part) => [`old.${part}`, { shape: [layout.size] }]));
  return {
    inputs: { ...batched(task.inputs, recipe.batchSize), ...stateInputs, schedule: { shape: [3] } },
    run(_, inputs) {
      const old = { weights: inputs['old.weights'], momentum: inputs['old.momentum'], power: inputs['old.power'] };
      const { metrics, gradient } = differentiate(task, layout, old.weights, inputs);
      const gradientNorm = lengthOf(gradient);
      const { clipNorm } = recipe;
      const clipped = clipNorm ? tf.mul(gradient, tf.div(clipNorm, tf.maximum(gradientNorm, clipNorm))) : gradient;
      const state = update(layout, recipe, old, clipped, inputs.schedule);
      const stateOutputs = Object.fromEntries(STATE_PARTS.map((part) => [`new.${part}`, state[part]]));
      return { ...stateOutputs, ...metrics, gradientNorm };
    },
  };
}

/** Takes a batch and `old.weights`; gives the task's metrics. */
export function validationGraph(task: Task, layout: Layout, batchSize: number): Graph {
  return {
    inputs: { ...batched(task.inputs, batchSize), 'old.weights': { shape: [layout.size] } },
    run: (_, inputs) => task.loss(byName(layout, unflatten(layout, inputs['old.weights'])), inputs),
  };
}
