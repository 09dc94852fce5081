/** A detector as one run of bytes, which is what the manager stores and what its hash covers. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { InputError } from '../compiler/errors.js';
import type { Detector } from '../model/detector/detector.js';
import { DETECTOR_GRAPH, type DetectorDescription } from '../model/detector/front-ends.js';
import { graphPath, modelFolder, readRecord } from '../model/folder.js';

const FORMAT = 'sig2text-detector-bundle';
const VERSION = 1;
const Header = z.looseObject({ format: z.literal(FORMAT), version: z.int() });
const Bundle = Header.extend({ frontEnd: z.string(), batch: z.int(), onnx: z.base64() });

export function sha256Of(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The training spec is left out, since it describes the radars, which may be secret from those who hold a sensor. */
export async function bundleModel(nameOrPath: string): Promise<Buffer> {
  const folder = modelFolder(nameOrPath);
  const { frontEnd, batch } = await readRecord<DetectorDescription>(folder, ['detector']);
  const onnx = await readFile(graphPath(folder, DETECTOR_GRAPH), 'base64');
  return Buffer.from(JSON.stringify({ format: FORMAT, version: VERSION, frontEnd, batch, onnx }));
}

function readBundle<Schema extends z.ZodType>(bytes: Buffer, schema: Schema): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new InputError(`the model is not in the ${FORMAT} format`);
  }
}

export async function openBundle(bytes: Buffer): Promise<Detector> {
  const { version } = readBundle(bytes, Header);
  if (version > VERSION) {
    throw new InputError(
      `the model has format version ${version}, and this release reads up to ${VERSION}: update sig2text`,
    );
  }
  const { frontEnd, batch, onnx } = readBundle(bytes, Bundle);
  const { openDetector } = await import('../model/detector/detector.js');
  return openDetector({ kind: 'detector', frontEnd, batch } as DetectorDescription, Buffer.from(onnx, 'base64'));
}
