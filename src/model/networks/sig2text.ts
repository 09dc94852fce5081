/** Sig2text: the encoder, a transformer decoder over it, its loss under teacher forcing, and the two graphs that ship. */
import * as tf from '@tensorflow/tfjs';
import { attend, dense, feedForward, type KeysAndValues, keysAndValues, layerNorm, lookUp, within } from '../layers.js';
import type { Graph, Task, Tensors, Weight } from '../task.js';
import { type Architecture, HIDDEN_SCORE, imageSize, imageTokenCount, packedShape } from './architecture.js';
import { EMBEDDING, encode, residual } from './encoder.js';

/** A target whose spread is less than this, in tokens, is one symbol. Only these count towards the accuracy. */
const SHARP_SPREAD = 0.2;
/** Any smaller spread gives the same target, and 0 would give none. */
const LEAST_SPREAD = 0.05;
const OUTPUT = { table: true, deviation: 0.02 };

/** What each decoder layer's cross-attention reads of the picture. */
function remember(weight: Weight, architecture: Architecture, inputs: Tensors): KeysAndValues[] {
  const encoded = encode(weight, architecture, inputs);
  return Array.from({ length: architecture.decoderLayers }, (_, layer) =>
    keysAndValues(within(weight, `decoder.${layer}.cross`), encoded, inputs.image.shape[0], architecture.heads),
  );
}

interface DecoderInputs {
  /** [batch, length]: the token chosen last, and the keyword that the grammar has forced since. */
  readonly tokens: tf.Tensor;
  readonly cues: tf.Tensor;
  /** [length]: each token's place in its sentence. */
  readonly places: tf.Tensor;
  readonly memory: readonly KeysAndValues[];
  /** [length, sources], added to the self-attention's scores. */
  readonly mask: tf.Tensor;
  /** What a layer's self-attention reads, given the keys and values of these tokens. */
  readonly sources: (fresh: KeysAndValues, layer: number) => KeysAndValues;
}

/** → log-probabilities of the next token, [batch × length, vocabulary] */
function decode(allWeights: Weight, architecture: Architecture, inputs: DecoderInputs): tf.Tensor {
  const weight = within(allWeights, 'decoder');
  const { width, heads, vocabularySize, steps } = architecture;
  const [batch] = inputs.tokens.shape;
  const words = tf.add(
    lookUp(weight('tokens', [vocabularySize, width], EMBEDDING), inputs.tokens),
    lookUp(weight('cues', [vocabularySize, width], EMBEDDING), inputs.cues),
  );
  const places = lookUp(weight('positions', [steps, width], EMBEDDING), inputs.places);
  const embedding = tf.reshape(tf.add(tf.reshape(words, [batch, -1, width]), places), [-1, width]);

  let x = embedding;
  for (const [layer, memory] of inputs.memory.entries()) {
    if (architecture.embeddingResidual && layer > 0) x = tf.add(x, embedding);
    x = residual(within(weight, `${layer}.self`), architecture, x, (own, y) =>
      attend(own, y, inputs.sources(keysAndValues(own, y, batch, heads), layer), inputs.mask),
    );
    x = residual(within(weight, `${layer}.cross`), architecture, x, (own, y) => attend(own, y, memory));
    x = residual(within(weight, `${layer}.feed`), architecture, x, (own, y) =>
      feedForward(own, y, architecture.feedForward),
    );
  }
  if (architecture.norm === 'before') x = layerNorm(x);
  return tf.logSoftmax(dense(weight, 'output', x, vocabularySize, OUTPUT));
}

/** Log-probabilities at every step of whole sentences, each step seeing only the true tokens before it. */
export function teacherForced(weight: Weight, architecture: Architecture, batch: Tensors): tf.Tensor {
  const places = [...Array(architecture.steps).keys()];
  return decode(weight, architecture, {
    tokens: batch.tokens,
    cues: batch.cues,
    places: tf.tensor1d(places, 'int32'),
    memory: remember(weight, architecture, batch),
    mask: tf.tensor2d(places.map((step) => places.map((source) => (source > step ? HIDDEN_SCORE : 0)))),
    sources: (fresh) => fresh,
  });
}

/** Cross-entropy against a bell over the vocabulary around each target, so that a number's neighbours are nearly right. */
function sentenceLoss(logProbabilities: tf.Tensor, batch: Tensors): ReturnType<Task['loss']> {
  const [targets, spreads, weights] = [batch.targets, batch.spreads, batch.weights].map((x) => tf.reshape(x, [-1, 1]));
  const indices = tf.tensor1d([...Array(logProbabilities.shape[1]).keys()]);
  const distances = tf.div(tf.sub(indices, targets), tf.maximum(spreads, LEAST_SPREAD));
  const wanted = tf.softmax(tf.mul(tf.square(distances), -0.5));
  const scores = tf.sum(tf.mul(logProbabilities, wanted), 1, true);

  const meanOver = (values: tf.Tensor, shares: tf.Tensor): tf.Scalar =>
    tf.div(tf.sum(tf.mul(values, shares)), tf.maximum(tf.sum(shares), Number.EPSILON));
  const isBest = tf.cast(tf.greaterEqual(scores, tf.max(logProbabilities, 1, true)), 'float32');
  const isSharp = tf.mul(tf.step(weights), tf.step(tf.sub(SHARP_SPREAD, spreads)));
  return { loss: tf.neg(meanOver(scores, weights)), accuracy: meanOver(isBest, isSharp) };
}

const pack = (layers: readonly KeysAndValues[]): tf.Tensor =>
  tf.concat(layers.flatMap(({ keys, values }) => [keys, values]));

function unpack(packed: tf.Tensor, layer: number): KeysAndValues {
  return { keys: tf.slice(packed, 2 * layer, 1), values: tf.slice(packed, 2 * layer + 1, 1) };
}

/**
 * One step for all beams. The cache has a slot for every beam at every step, and is only ever added to. The mask shows
 * each beam its own ancestors, so nothing moves when beams overtake each other.
 */
function stepGraph(architecture: Architecture): Graph {
  const { decoderLayers, beams, steps } = architecture;
  return {
    inputs: {
      choices: { shape: [3, beams], dtype: 'int32' },
      memory: { shape: packedShape(architecture, imageTokenCount(architecture)) },
      cache: { shape: packedShape(architecture, (steps - 1) * beams) },
      mask: { shape: [beams, steps * beams] },
    },
    run(weight, { choices, memory, cache, mask }) {
      const [tokens, cues, places] = tf.split(choices, 3);
      const added: KeysAndValues[] = [];
      const logProbabilities = decode(weight, architecture, {
        tokens,
        cues,
        places,
        mask,
        memory: Array.from({ length: decoderLayers }, (_, layer) => unpack(memory, layer)),
        sources(fresh, layer) {
          added.push(fresh);
          const past = unpack(cache, layer);
          return { keys: tf.concat([past.keys, fresh.keys], 2), values: tf.concat([past.values, fresh.values], 2) };
        },
      });
      return { logProbabilities, added: pack(added) };
    },
  };
}

export function sig2textTask(architecture: Architecture): Task {
  const [pixels, steps] = [imageSize(architecture), [architecture.steps]];
  return {
    inputs: {
      image: { shape: [pixels] },
      context: { shape: [architecture.contextSize] },
      tokens: { shape: steps, dtype: 'int32' },
      cues: { shape: steps, dtype: 'int32' },
      targets: { shape: steps },
      spreads: { shape: steps },
      weights: { shape: steps },
    },
    loss: (weight, batch) => sentenceLoss(teacherForced(weight, architecture, batch), batch),
    exports: {
      encoder: {
        inputs: { image: { shape: [1, pixels] }, context: { shape: [1, architecture.contextSize] } },
        run: (weight, inputs) => ({ memory: pack(remember(weight, architecture, inputs)) }),
      },
      decoder: stepGraph(architecture),
    },
  };
}
