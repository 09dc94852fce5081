/**
 * Turns TensorFlow.js code into an ONNX file. The code runs once on a backend whose kernels work out only shapes and
 * record nodes, so gradients that TensorFlow.js takes along the way are recorded like anything else.
 */
import * as tf from '@tensorflow/tfjs';
import { type Graph, mapValues, type Values, type Weight, type WeightOptions } from '../task.js';
import { CONVOLUTION_KERNELS } from './convolution.js';
import { KERNELS, resolve, type View } from './kernels.js';
import { encodeOnnx, storeWeight } from './onnx-file.js';
import { type Dtype, Recorder, type Value } from './recorder.js';

const BACKEND = 'onnx-tracer';

/** A tensor's data id, which TensorFlow.js treats as opaque, is here the view itself. */
const viewOf = (tensor: tf.TensorInfo): View => ({ value: (tensor.dataId as View).value, shape: tensor.shape });

function infoOf(result: View | Value): tf.TensorInfo {
  const value = 'value' in result ? result.value : result;
  return { dataId: { value }, shape: [...result.shape], dtype: value.dtype };
}

class TracingBackend extends tf.KernelBackend {
  recorder = new Recorder(false);

  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType): object {
    return { value: this.recorder.constant(values as Values, shape, dtype as Dtype) };
  }
  override disposeData(): boolean {
    return true;
  }
  override numDataIds(): number {
    return 0;
  }
  override floatPrecision(): 32 {
    return 32;
  }
}

const backend = new TracingBackend();
tf.registerBackend(BACKEND, () => backend, 0);
for (const [kernelName, kernel] of Object.entries({ ...KERNELS, ...CONVOLUTION_KERNELS })) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc: ({ inputs, attrs }) => {
      const views = mapValues(inputs as Record<string, tf.TensorInfo>, viewOf);
      const result = kernel(backend.recorder, views, attrs as never);
      return 'shape' in result ? infoOf(result) : result.map(infoOf);
    },
  });
}

export interface TraceOptions {
  /** The values of each weight that the graph asks for. They are stored in the file. */
  readonly valuesOf?: (name: string, shape: readonly number[], options?: WeightOptions) => Float32Array;
  readonly forGpu?: boolean;
}

export async function trace(graph: Graph, { valuesOf, forGpu = false }: TraceOptions = {}): Promise<Uint8Array> {
  await tf.setBackend(BACKEND);
  const recorder = new Recorder(forGpu);
  backend.recorder = recorder;
  const tensorOf = (value: Value): tf.Tensor => tf.engine().makeTensorFromTensorInfo(infoOf(value));
  const weight: Weight = (name, shape, options) => {
    if (!valuesOf) throw new Error(`The graph asks for the weight ${name}, but was given none`);
    return tensorOf(storeWeight(recorder, name, shape, valuesOf(name, shape, options)));
  };
  const inputs = mapValues(graph.inputs, ({ shape, dtype = 'float32' }, name) => ({ name, shape, dtype }));
  let outputs: Record<string, Value> = {};
  tf.tidy(() => {
    const tensors = graph.run(weight, mapValues(inputs, tensorOf));
    outputs = mapValues(tensors, (tensor) => resolve(recorder, viewOf(tensor)));
  });
  return encodeOnnx(recorder, inputs, outputs);
}
