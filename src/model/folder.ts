/** A model folder: `model.json`, which says what the model is and how it was made, beside its ONNX files. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../compiler/errors.js';
import { packagePath } from '../io/package-files.js';

export const MODEL_FORMAT = 'sig2text-model';
export const MODEL_VERSION = 1;
export const RECORD_FILE = 'model.json';

/** What a task says of its model. Each kind adds its own fields. */
export interface ModelDescription {
  /** Such as `sig2text` or `detector`. A loader refuses any kind but its own. */
  readonly kind: string;
}

export interface ModelRecord extends ModelDescription {
  readonly format: typeof MODEL_FORMAT;
  readonly version: number;
  /** The graphs, each in NAME.onnx. */
  readonly graphs: readonly string[];
}

/** A folder's path, or the name of a model that ships in the package, such as `default`. */
export function modelFolder(nameOrPath: string): string {
  if (existsSync(join(nameOrPath, RECORD_FILE)) || !/^[\w-]+$/.test(nameOrPath)) return nameOrPath;
  const shipped = packagePath('models', nameOrPath);
  return existsSync(shipped) ? shipped : nameOrPath;
}

export const graphPath = (folder: string, graph: string): string => join(folder, `${graph}.onnx`);

/** Reads a versioned JSON file of this project's, and refuses another format or a newer version by name. */
export async function readVersioned<Content>(path: string, format: string, version: number): Promise<Content> {
  const content = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch((error: Error) => Promise.reject(new InputError(`cannot read ${path}: ${error.message}`)));
  if (content?.format !== format) throw new InputError(`${path} is not in the ${format} format`);
  if (!(content.version <= version)) {
    throw new InputError(
      `${path} has format version ${content.version}, and this release reads up to ${version}: update sig2text`,
    );
  }
  return content;
}

export async function readRecord<Description extends ModelDescription>(
  folder: string,
  kinds: readonly Description['kind'][],
): Promise<ModelRecord & Description> {
  const path = join(folder, RECORD_FILE);
  if (!existsSync(path)) throw new InputError(`${folder} is not a model folder: it has no ${RECORD_FILE}`);
  const record = await readVersioned<ModelRecord & Description>(path, MODEL_FORMAT, MODEL_VERSION);
  if (!kinds.includes(record.kind)) {
    throw new InputError(`${folder} holds a ${record.kind} model, and this needs a ${kinds[0]} model`);
  }
  return record;
}
