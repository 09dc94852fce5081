/** Where graphs run in training. Every device runs the same definition: traced for ONNX Runtime, or as it is. */
import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import type * as Ort from 'onnxruntime-web';
import { InputError } from '../../compiler/errors.js';
import { createSession, inputTensor, loadRuntime } from '../runtime.js';
import { type Graph, mapValues, type Values } from '../task.js';
import { trace } from '../trace/trace.js';
import type { DeviceName } from './choices.js';

/** A result that may still be in the device's own memory. It can be the input of a later run. */
export interface Held {
  dispose(): void;
}

export interface Program {
  run(inputs: Readonly<Record<string, Values | Held>>): Promise<Record<string, Held>>;
  release(): Promise<void>;
}

export interface Device {
  /** In words, for the user. */
  readonly description: string;
  /** How many steps to queue before reading their results, which waits for the device. */
  readonly stepsAhead: number;
  /** Outputs stay on the device until they are read. */
  compile(graph: Graph): Promise<Program>;
  read(held: Held): Promise<Float32Array>;
}

/** While the GPU works on one step, the next one's batch is uploaded and its commands are written. */
const GPU_STEPS_AHEAD = 8;

const isValues = (input: Values | Held): input is Values => ArrayBuffer.isView(input);
const firstLine = (error: unknown): string => String(error instanceof Error ? error.message : error).split('\n')[0];

async function onnxProgram(file: Uint8Array, options: Ort.InferenceSession.SessionOptions): Promise<Program> {
  const runtime = await loadRuntime();
  const session = await createSession(file, options);
  const feed = (input: Values | Held, name: string): Ort.Tensor =>
    isValues(input) ? inputTensor(runtime, session, name, input) : (input as Ort.Tensor);
  return { run: (inputs) => session.run(mapValues(inputs, feed)), release: () => session.release() };
}

async function openCpu(threads: number): Promise<Device> {
  const { native } = await loadRuntime();
  // A thread that spins while it waits takes its core from the threads that make examples.
  const options = { intraOpNumThreads: threads, extra: { session: { intra_op: { allow_spinning: '0' } } } };
  return {
    description: `the CPU, through ONNX Runtime${native ? '' : "'s WebAssembly build, on one thread"}`,
    stepsAhead: 1,
    compile: async (graph) => onnxProgram(await trace(graph), options),
    read: async (held) => (held as Ort.Tensor).data as Float32Array,
  };
}

async function openWebGpu(): Promise<Device> {
  if (!(await loadRuntime()).native) {
    throw new InputError('--device webgpu needs the optional package onnxruntime-node, which is not installed');
  }
  // Every step asks for buffers of the same sizes, which the `simple` cache keeps however large they are.
  const provider = { name: 'webgpu', storageBufferCacheMode: 'simple', enableRobustness: true };
  const options = { executionProviders: [provider], extra: { session: { disable_cpu_ep_fallback: '1' } } };
  // The Node binding cannot download a buffer, but it can run a graph from one to an output in main memory.
  const copiers = new Map<string, Program>();
  async function copierFor(shape: readonly number[]): Promise<Program> {
    const graph: Graph = { inputs: { x: { shape } }, run: (_, { x }) => ({ copy: tf.add(x, 0) }) };
    const copier = copiers.get(shape.join()) ?? (await onnxProgram(await trace(graph), options));
    copiers.set(shape.join(), copier);
    return copier;
  }
  await copierFor([]).catch((error) => {
    throw new InputError(`--device webgpu found no usable GPU: ${firstLine(error)}`);
  });
  return {
    description: "a GPU, through ONNX Runtime's WebGPU provider",
    stepsAhead: GPU_STEPS_AHEAD,
    compile: async (graph) =>
      onnxProgram(await trace(graph, { forGpu: true }), { ...options, preferredOutputLocation: 'gpu-buffer' }),
    async read(held) {
      const { copy } = await (await copierFor((held as Ort.Tensor).dims)).run({ x: held });
      return (copy as Ort.Tensor).data as Float32Array;
    },
  };
}

/** Runs graphs on a TensorFlow.js backend, one operation after another. */
export function eagerDevice(backend: string, description: string): Device {
  const noWeights = (name: string): never => {
    throw new Error(`A training graph takes its weights as an input, but asked for ${name}`);
  };
  const compile: Device['compile'] = async (graph) => ({
    async run(inputs) {
      if (tf.getBackend() !== backend) await tf.setBackend(backend);
      return tf.tidy(() => {
        const tensors = mapValues(inputs, (input, name) =>
          isValues(input) ? tf.tensor(input, [...graph.inputs[name].shape]) : (input as tf.Tensor),
        );
        // An output that is also an input needs its own tensor, since each is freed once.
        return mapValues(graph.run(noWeights, tensors), (output) => (output.kept ? output : tf.clone(output)));
      });
    },
    release: async () => {},
  });
  return { description, stepsAhead: 1, compile, read: (held) => (held as tf.Tensor).data<'float32'>() };
}

async function openTensorFlow(name: 'cuda' | 'tensorflow'): Promise<Device> {
  const binding = name === 'cuda' ? '@tensorflow/tfjs-node-gpu' : '@tensorflow/tfjs-node';
  // The binding brings its own copy of TensorFlow.js, which warns of every kernel that this copy has registered.
  tf.env().set('PROD', true);
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  try {
    createRequire(import.meta.url)(binding);
  } catch (error) {
    throw new InputError(`--device ${name} needs ${binding} (npm install ${binding}): ${firstLine(error)}`);
  }
  await tf.setBackend('tensorflow');
  if (name === 'cuda' && !(tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice) {
    throw new InputError(`--device cuda: ${binding} is installed, but TensorFlow found no CUDA GPU`);
  }
  return eagerDevice('tensorflow', `${name === 'cuda' ? 'a CUDA GPU' : 'the CPU'}, through ${binding}`);
}

/** A device that is not there is an error: another is never taken in its place. */
export function openDevice(name: DeviceName, threads: number): Promise<Device> {
  if (name === 'cpu') return openCpu(threads);
  return name === 'webgpu' ? openWebGpu() : openTensorFlow(name);
}
