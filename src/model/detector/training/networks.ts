/** The detectors' networks: ours, and the spectrum-monitoring paper's. */
import * as tf from '@tensorflow/tfjs';
import { conv2d, dense, maxPool } from '../../layers.js';
import type { Task, Weight } from '../../task.js';
import { CHUNK_FRONT_ENDS, DETECTOR_GRAPH, type DetectorDescription } from '../front-ends.js';
import { SUSPECTS } from '../survey.js';

type Network = (weight: Weight, input: tf.Tensor) => tf.Tensor;

const SUSPECT_WIDTHS = [160, 96, 64];
/** Far below any log-odds that the network gives. */
const RULED_OUT = -100;

/** [batch, suspects, features] → [batch, suspects]. Each suspect is judged alone, by the same weights. */
const judgeSuspects: Network = (weight, input) => {
  const [batch, suspects, features] = input.shape;
  let x = tf.reshape(input, [batch * suspects, features]);
  for (const [layer, width] of SUSPECT_WIDTHS.entries()) x = tf.relu(dense(weight, `dense${layer + 1}`, x, width));
  return tf.reshape(dense(weight, 'verdict', x, 1), [batch, suspects]);
};

/** The paper's text gives the kernels. The widths, half of AlexNet's, and the pooling, which is AlexNet's, are ours. */
const PAPER_CONVOLUTIONS = [
  { size: 11, filters: 48, pooled: true },
  { size: 5, filters: 128, pooled: true },
  { size: 3, filters: 192, pooled: false },
  { size: 3, filters: 192, pooled: false },
  { size: 3, filters: 128, pooled: true },
];
const PAPER_DENSE_WIDTH = 256;
const PAPER_SIDE = 32;

/** [batch, side, side, channels] → [batch, 1]. A softmax of two classes is a sigmoid of their difference. */
const judgePicture: Network = (weight, input) => {
  const [batch, side] = input.shape;
  // Twice the usual variance keeps a signal's size through a ReLU, which plain SGD needs at this depth.
  const rectified: Weight = (name, shape) =>
    weight(
      name,
      shape,
      shape.length > 1 ? { deviation: Math.sqrt(2 / shape.slice(0, -1).reduce((a, b) => a * b)) } : {},
    );
  let x = tf.sub(input, 0.5);
  for (const [layer, { size, filters, pooled }] of PAPER_CONVOLUTIONS.entries()) {
    const step = layer === 0 ? side / PAPER_SIDE : 1;
    x = tf.relu(conv2d(rectified, `conv${layer + 1}`, x, { filters, kernel: [size, size], stride: [step, step] }));
    if (pooled) x = maxPool(x, [2, 2]);
  }
  const hidden = tf.relu(dense(rectified, 'dense1', tf.reshape(x, [batch, -1]), PAPER_DENSE_WIDTH));
  const [radar, quiet] = tf.split(dense(weight, 'dense2', hidden, 2, { deviation: 0.01 }), 2, 1);
  return tf.sub(radar, quiet);
};

/** log(1 + eˣ), without overflow. */
const softplus = (x: tf.Tensor): tf.Tensor =>
  tf.add(tf.relu(x), tf.log(tf.add(tf.exp(tf.sub(x, tf.mul(tf.relu(x), 2))), 1)));

export function detectorTask({ frontEnd, batch }: DetectorDescription): Task {
  const { shape } = CHUNK_FRONT_ENDS[frontEnd];
  const [network, suspects] = frontEnd === 'suspects-1' ? [judgeSuspects, SUSPECTS] : [judgePicture, 1];
  return {
    inputs: { input: { shape }, radar: { shape: [] }, cost: { shape: [] }, counted: { shape: [suspects] } },
    loss(weight, { input, radar, cost, counted }) {
      const logOdds = tf.max(tf.add(network(weight, input), tf.mul(tf.sub(1, counted), RULED_OUT)), 1);
      const quiet = tf.sub(1, radar);
      const wrongness = tf.mul(logOdds, tf.sub(quiet, radar));
      const marked = tf.step(logOdds);
      return {
        loss: tf.mean(tf.mul(cost, softplus(wrongness))),
        // Each is a share of all the chunks, with and without a radar.
        misses: tf.mean(tf.mul(radar, tf.sub(1, marked))),
        falseAlarms: tf.mean(tf.mul(quiet, marked)),
      };
    },
    exports: {
      [DETECTOR_GRAPH]: {
        inputs: { input: { shape: [batch, ...shape] } },
        run: (weight, { input }) => ({ logOdds: network(weight, input) }),
      },
    },
  };
}
