/** MTViT and JMRPE-Net, to the sizes in Table 5 of the Sig2text paper. */
import * as tf from '@tensorflow/tfjs';
import { attend, conv1d, dense, keysAndValues, maxPool, project, within } from '../layers.js';
import { imageSize } from '../networks/architecture.js';
import { encode } from '../networks/encoder.js';
import { batched, type Task, type TensorSpecs, type Tensors, type Weight } from '../task.js';
import type { HeadsDescription } from './heads.js';

/** The table gives no strides or pooling. Ours leave the LSTM 60 steps of a 12,000-sample capture. */
const CONVOLUTIONS = [
  { filters: 64, kernel: 7, stride: 2, pool: 4 },
  { filters: 128, kernel: 5, stride: 1, pool: 5 },
  { filters: 256, kernel: 3, stride: 1, pool: 5 },
];
const LSTM_WIDTH = 128;
const ATTENTION_HEADS = 8;
/** Heads start near zero, so that the first steps are not spent undoing a random guess. */
const HEAD = { table: true, deviation: 0.02 };

/** [batch, length, inputs] → [batch, length, LSTM_WIDTH] */
function lstm(weight: Weight, x: tf.Tensor, direction: 'forward' | 'backward'): tf.Tensor {
  const [batch, length] = x.shape;
  const inOrder = (steps: tf.Tensor[]): tf.Tensor[] => (direction === 'forward' ? steps : steps.toReversed());
  const driven = dense(weight, 'input', tf.reshape(x, [batch * length, -1]), 4 * LSTM_WIDTH);
  let hidden: tf.Tensor = tf.zeros([batch, LSTM_WIDTH]);
  let cell = hidden;
  const outputs = inOrder(tf.unstack(tf.reshape(driven, [batch, length, -1]), 1)).map((step) => {
    const gates = tf.add(step, project(weight, 'recurrent', hidden, 4 * LSTM_WIDTH));
    const [input, forget, candidate, output] = tf.split(gates, 4, 1);
    cell = tf.add(tf.mul(tf.sigmoid(forget), cell), tf.mul(tf.sigmoid(input), tf.tanh(candidate)));
    hidden = tf.mul(tf.sigmoid(output), tf.tanh(cell));
    return hidden;
  });
  return tf.stack(inOrder(outputs), 1);
}

/** [batch, samples] → [batch × length, 2 × LSTM_WIDTH] */
function jmrpeBody(weight: Weight, samples: tf.Tensor): tf.Tensor {
  const [batch] = samples.shape;
  const features = CONVOLUTIONS.reduce(
    (x, layer, index) => tf.relu(maxPool(conv1d(weight, `convolution${index}`, x, layer), [layer.pool])),
    tf.reshape(samples, [batch, -1, 1]) as tf.Tensor,
  );
  const both = (['forward', 'backward'] as const).map((way) => lstm(within(weight, way), features, way));
  const sequence = tf.reshape(tf.concat(both, 2), [-1, 2 * LSTM_WIDTH]);
  const own = within(weight, 'attention');
  return attend(own, sequence, keysAndValues(own, sequence, batch, ATTENTION_HEADS));
}

function predict(weight: Weight, { body, types, units }: HeadsDescription, inputs: Tensors): Tensors {
  const [batch] = (inputs.image ?? inputs.samples).shape;
  const rows = 'encoder' in body ? encode(weight, body.encoder, inputs) : jmrpeBody(weight, inputs.samples);
  const summary = tf.mean(tf.reshape(rows, [batch, rows.shape[0] / batch, -1]), 1);
  return {
    logProbabilities: tf.logSoftmax(dense(weight, 'type', summary, types.length, HEAD)),
    values: dense(weight, 'values', summary, Object.keys(units).length, HEAD),
  };
}

/** Cross-entropy for the type, plus the mean squared error of the parameters that the true type has. */
export function headsTask(model: HeadsDescription): Task {
  const { body, types, units } = model;
  const seen: TensorSpecs =
    'encoder' in body
      ? { image: { shape: [imageSize(body.encoder)] }, context: { shape: [body.encoder.contextSize] } }
      : { samples: { shape: [body.samples] } };
  const heads = { shape: [Object.keys(units).length] };
  return {
    inputs: { ...seen, type: { shape: [types.length] }, values: heads, present: heads },
    loss(weight, batch) {
      const { logProbabilities, values } = predict(weight, model, batch);
      const scores = tf.sum(tf.mul(logProbabilities, batch.type), 1);
      const squares = tf.mul(tf.square(tf.sub(values, batch.values)), batch.present);
      const error = tf.div(tf.sum(squares), tf.maximum(tf.sum(batch.present), 1));
      const isBest = tf.cast(tf.greaterEqual(scores, tf.max(logProbabilities, 1)), 'float32');
      return { loss: tf.sub<tf.Scalar>(error, tf.mean(scores)), accuracy: tf.mean<tf.Scalar>(isBest) };
    },
    exports: { heads: { inputs: batched(seen, 1), run: (weight, inputs) => predict(weight, model, inputs) } },
  };
}
