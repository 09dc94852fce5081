/** Writes a recorded graph as an ONNX file, and reads a file's weights back. */
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { Float16Array } from '@petamoriken/float16';
import {
  AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  GraphProtoSchema,
  ModelProtoSchema,
  NodeProtoSchema,
  OperatorSetIdProtoSchema,
  TensorProtoSchema,
  TensorShapeProto_DimensionSchema,
  ValueInfoProtoSchema,
} from 'onnx-buf';
import { type Attributes, type Constant, ONNX_TYPES, type Recorder, type Value } from './recorder.js';

/** The first operator set with LayerNormalization, and the file version that goes with it. */
const OPERATOR_SET = 17n;
const IR_VERSION = 8n;

type NamedValues = Readonly<Record<string, Value>>;

export function encodeOnnx(recorder: Recorder, inputs: NamedValues, outputs: NamedValues): Uint8Array {
  const { nodes, names } = recorder.leadingTo(Object.values(outputs));
  for (const [name, value] of Object.entries(outputs)) {
    nodes.push({ operator: 'Identity', inputs: [value.name], outputs: [name], attributes: {} });
  }
  const graph = create(GraphProtoSchema, {
    name: 'sig2text',
    input: Object.entries(inputs).map(describeValue),
    output: Object.entries(outputs).map(describeValue),
    initializer: [...recorder.constants].filter(([name]) => names.has(name)).map(describeConstant),
    node: nodes.map((node) =>
      create(NodeProtoSchema, {
        name: node.outputs[0],
        opType: node.operator,
        input: [...node.inputs],
        output: [...node.outputs],
        attribute: Object.entries(node.attributes).map((entry) =>
          create(AttributeProtoSchema, describeAttribute(entry)),
        ),
      }),
    ),
  });
  const opsetImport = [create(OperatorSetIdProtoSchema, { version: OPERATOR_SET })];
  const model = create(ModelProtoSchema, { irVersion: IR_VERSION, opsetImport, producerName: 'sig2text', graph });
  return toBinary(ModelProtoSchema, model);
}

/** Records a weight that is stored at half precision. A runtime widens it once, when it loads the file. */
export function storeWeight(recorder: Recorder, name: string, shape: readonly number[], values: Float32Array): Value {
  recorder.constants.set(name, { shape, type: 'float16', data: new Uint16Array(new Float16Array(values).buffer) });
  return { name: recorder.node('Cast', [name], { to: ONNX_TYPES.float32 })[0], shape, dtype: 'float32' };
}

export function storedWeights(file: Uint8Array): [string, Float32Array][] {
  return (fromBinary(ModelProtoSchema, file).graph?.initializer ?? [])
    .filter((tensor) => tensor.dataType === ONNX_TYPES.float16)
    .map(({ name, rawData }) => [name, Float32Array.from(new Float16Array(Uint8Array.from(rawData).buffer))]);
}

function describeValue([name, { shape, dtype }]: [string, Value]) {
  const dim = shape.map((length) =>
    create(TensorShapeProto_DimensionSchema, { value: { case: 'dimValue', value: BigInt(length) } }),
  );
  const tensor = { elemType: ONNX_TYPES[dtype], shape: { dim } };
  return create(ValueInfoProtoSchema, { name, type: { value: { case: 'tensorType', value: tensor } } });
}

function describeConstant([name, { shape, type, data }]: [string, Constant]) {
  const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return create(TensorProtoSchema, { name, dims: shape.map(BigInt), dataType: ONNX_TYPES[type], rawData });
}

function describeAttribute([name, value]: [string, Attributes[string]]) {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
}
