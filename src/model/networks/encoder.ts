/** The vision transformer: STFT magnitudes in, one row for each piece of the picture out. */
import * as tf from '@tensorflow/tfjs';
import { attend, dense, feedForward, keysAndValues, layerNorm, within } from '../layers.js';
import type { Tensors, Weight, WeightOptions } from '../task.js';
import { type EncoderArchitecture, imageTokenCount, STEM_GRID, type ViewSize } from './architecture.js';

/** Embeddings start large enough to be seen beside the unit-variance activations that they are added to. */
export const EMBEDDING: WeightOptions = { table: true, deviation: 0.5 };

/** [batch, frames, bins, …] → [batch, frames / size, bins / size, what one cell holds] */
function cells(x: tf.Tensor, size: ViewSize): tf.Tensor {
  const [batch, frames, bins] = x.shape;
  const [rows, columns] = [frames / size.frames, bins / size.bins];
  const split = tf.reshape(x, [batch * rows, size.frames, columns, -1]);
  return tf.reshape(tf.transpose(split, [0, 2, 1, 3]), [batch, rows, columns, -1]);
}

/** [batch, frames, bins] → [batch × grid × grid, taps]: windows twice as large as their spacing, for a convolution. */
function overlappingWindows(view: tf.Tensor): tf.Tensor {
  const [batch, frames, bins] = view.shape;
  const stride = { frames: frames / STEM_GRID, bins: bins / STEM_GRID };
  const margin = (length: number): [number, number] => [Math.floor(length / 2), Math.ceil(length / 2)];
  const grid = cells(tf.pad(view, [[0, 0], margin(stride.frames), margin(stride.bins)]), stride);
  const quarters = [0, 1].flatMap((row) =>
    [0, 1].map((column) => tf.slice(grid, [0, row, column, 0], [batch, STEM_GRID, STEM_GRID, -1])),
  );
  return tf.reshape(tf.concat(quarters, 3), [batch * STEM_GRID ** 2, -1]);
}

/** [batch, pixels] → [batch × tokens, width] */
function embedImage(weight: Weight, architecture: EncoderArchitecture, image: tf.Tensor): tf.Tensor {
  const { views, stem, width } = architecture;
  const [batch] = image.shape;
  const rows = batch * imageTokenCount(architecture);
  const sizes = views.map(({ frames, bins }) => frames * bins);
  const pictures = tf.split(image, sizes, 1).map((x, index) => tf.reshape(x, [batch, views[index].frames, -1]));
  if ('patch' in stem) {
    const patches = pictures.map((picture) => tf.reshape(cells(picture, stem.patch), [batch, -1]));
    return dense(weight, 'patches', tf.reshape(tf.concat(patches, 1), [rows, -1]), width);
  }
  const features = pictures.map((picture, index) =>
    dense(weight, `view${index}`, overlappingWindows(picture), stem.channels),
  );
  const grid = tf.reshape(tf.relu(tf.concat(features, 1)), [batch, STEM_GRID, STEM_GRID, -1]);
  return dense(weight, 'merge', tf.reshape(cells(grid, { frames: 2, bins: 2 }), [rows, -1]), width);
}

/** Adds a sublayer's result to its input, and normalises where the architecture says. */
export function residual(
  weight: Weight,
  { norm, width }: EncoderArchitecture,
  x: tf.Tensor,
  sublayer: (weight: Weight, x: tf.Tensor) => tf.Tensor,
): tf.Tensor {
  if (norm === 'before') return tf.add(x, sublayer(weight, layerNorm(x)));
  const normalised = layerNorm(tf.add(x, sublayer(weight, x)));
  return tf.add(tf.mul(normalised, weight('gain', [width], { mean: 1 })), weight('shift', [width]));
}

/** `image` [batch, pixels] and `context` [batch, contextSize] → [batch × tokens, width] */
export function encode(allWeights: Weight, architecture: EncoderArchitecture, { image, context }: Tensors): tf.Tensor {
  const weight = within(allWeights, 'encoder');
  const { width, heads } = architecture;
  const [batch] = image.shape;
  const tokens = imageTokenCount(architecture);

  let x = tf.reshape(embedImage(weight, architecture, image), [batch, tokens, width]);
  x = tf.add(x, weight('positions', [tokens, width], EMBEDDING));
  x = tf.add(x, tf.reshape(dense(weight, 'context', context, width, EMBEDDING), [batch, 1, width]));
  x = tf.reshape(x, [batch * tokens, width]);

  for (let layer = 0; layer < architecture.encoderLayers; layer++) {
    x = residual(within(weight, `${layer}.self`), architecture, x, (own, y) =>
      attend(own, y, keysAndValues(own, y, batch, heads)),
    );
    x = residual(within(weight, `${layer}.feed`), architecture, x, (own, y) =>
      feedForward(own, y, architecture.feedForward),
    );
  }
  return architecture.norm === 'before' ? layerNorm(x) : x;
}
