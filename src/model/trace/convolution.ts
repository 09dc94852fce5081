/** Convolution and its two gradients. TensorFlow.js keeps channels last, and ONNX keeps them second. */
import { backend_util } from '@tensorflow/tfjs';
import { type Kernel, resolve } from './kernels.js';
import type { Shape } from './recorder.js';

type Shape4 = [number, number, number, number];

interface Settings {
  readonly strides: number | [number, number];
  readonly pad: 'same' | 'valid' | number;
  readonly dilations?: number | [number, number];
}

const CHANNELS_SECOND = [0, 3, 1, 2];
const CHANNELS_LAST = [0, 2, 3, 1];
/** From [height, width, inputs, outputs] to [outputs, inputs, height, width]. */
const FILTER_ORDER = [3, 2, 0, 1];

const permuted = (shape: Shape, order: Shape): Shape => order.map((axis) => shape[axis]);

function geometryOf(input: Shape, filter: Shape, { strides, pad, dilations = 1 }: Settings) {
  const info = backend_util.computeConv2DInfo(input as Shape4, filter as Shape4, strides, dilations, pad);
  const { top, left, bottom, right } = info.padInfo;
  /** Rows and columns at the far edge that no stride reaches. */
  const unreached = [
    info.inHeight + top + bottom - info.effectiveFilterHeight - (info.outHeight - 1) * info.strideHeight,
    info.inWidth + left + right - info.effectiveFilterWidth - (info.outWidth - 1) * info.strideWidth,
  ];
  const attributes = {
    strides: [info.strideHeight, info.strideWidth],
    dilations: [info.dilationHeight, info.dilationWidth],
    pads: [top, left, bottom, right],
  };
  return { output: info.outShape, unreached, attributes };
}

export const CONVOLUTION_KERNELS: Readonly<Record<string, Kernel>> = {
  Conv2D: (recorder, { x, filter }, settings: Settings) => {
    const { output, attributes } = geometryOf(x.shape, filter.shape, settings);
    const image = recorder.transpose(resolve(recorder, x), CHANNELS_SECOND);
    const taps = recorder.transpose(resolve(recorder, filter), FILTER_ORDER);
    const result = recorder.apply('Conv', [image, taps], permuted(output, CHANNELS_SECOND), attributes);
    return recorder.transpose(result, CHANNELS_LAST);
  },

  Conv2DBackpropInput: (recorder, { dy, filter }, settings: Settings & { inputShape: Shape }) => {
    const { unreached, attributes } = geometryOf(settings.inputShape, filter.shape, settings);
    const gradient = recorder.transpose(resolve(recorder, dy), CHANNELS_SECOND);
    const taps = recorder.transpose(resolve(recorder, filter), FILTER_ORDER);
    const shape = permuted(settings.inputShape, CHANNELS_SECOND);
    const result = recorder.apply('ConvTranspose', [gradient, taps], shape, {
      ...attributes,
      output_padding: unreached,
    });
    return recorder.transpose(result, CHANNELS_LAST);
  },

  // The input convolved with the gradient, with the batch in the place of the channels and strides for dilations.
  Conv2DBackpropFilter: (recorder, { x, dy }, settings: Settings & { filterShape: Shape }) => {
    const { unreached, attributes } = geometryOf(x.shape, settings.filterShape, settings);
    const { strides, dilations, pads } = attributes;
    const [height, width, inputs, outputs] = settings.filterShape;
    const [image, gradient] = [x, dy].map((view) => recorder.transpose(resolve(recorder, view), [3, 0, 1, 2]));
    const extra = unreached.map((length, axis) => Math.floor(length / dilations[axis]));
    const shape = [inputs, outputs, height + extra[0], width + extra[1]];
    const whole = recorder.apply('Conv', [image, gradient], shape, { pads, strides: dilations, dilations: strides });
    return recorder.transpose(recorder.slice(whole, [0, 0, 0, 0], [inputs, outputs, height, width]), [2, 3, 0, 1]);
  },
};
