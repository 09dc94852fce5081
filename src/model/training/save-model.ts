/** Weights into a model folder, and out of one. They are stored once: in the graphs that use them. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../compiler/errors.js';
import { writeAtomic } from '../../io/atomic.js';
import {
  graphPath,
  MODEL_FORMAT,
  MODEL_VERSION,
  type ModelDescription,
  type ModelRecord,
  RECORD_FILE,
} from '../folder.js';
import type { Task } from '../task.js';
import { storedWeights } from '../trace/onnx-file.js';
import { trace } from '../trace/trace.js';
import { type Layout, valuesIn } from './layout.js';

export async function saveModel<Description extends ModelDescription>(
  folder: string,
  model: { readonly task: Task; readonly layout: Layout; readonly weights: Float32Array },
  description: Description,
): Promise<void> {
  const { task, layout, weights } = model;
  const named = new Map(layout.slots.map((slot) => [slot.name, valuesIn(weights, slot)]));
  const valuesOf = (name: string): Float32Array => named.get(name) as Float32Array;
  const files = new Map<string, Uint8Array | string>();
  for (const [name, graph] of Object.entries(task.exports)) {
    files.set(graphPath(folder, name), await trace(graph, { valuesOf }));
  }
  const record = { format: MODEL_FORMAT, version: MODEL_VERSION, ...description, graphs: Object.keys(task.exports) };
  files.set(join(folder, RECORD_FILE), `${JSON.stringify(record, null, 1)}\n`);
  for (const [path, content] of files) await writeAtomic(path, content);
}

export async function loadWeights(folder: string, record: ModelRecord): Promise<Map<string, Float32Array>> {
  const weightsIn = (path: string) =>
    readFile(path)
      .then(storedWeights)
      .catch((error: Error) => Promise.reject(new InputError(`cannot load ${path}: ${error.message}`)));
  return new Map((await Promise.all(record.graphs.map((graph) => weightsIn(graphPath(folder, graph))))).flat());
}
