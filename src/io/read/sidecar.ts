/** The tuning of a .npy or raw file, from a file beside it: SigMF metadata that names it, or a dataset's manifest. */
import { existsSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { InputError } from '../../compiler/errors.js';
import { readManifest } from '../dataset-manifest.js';
import { fileBytes } from './bytes.js';
import { type NamedSettings, settingsInName } from './file-names.js';
import type { Input } from './track.js';

async function settingsInSigmf({ path, warn }: Input): Promise<NamedSettings | undefined> {
  const stem = path.slice(0, path.length - extname(path).length);
  const metaPath = [path, stem].map((base) => `${base}.sigmf-meta`).find(existsSync);
  if (!metaPath) return undefined;
  const { datasetName, readMetadata, tuningOf } = await import('./sigmf.js');
  try {
    const metadata = await readMetadata(fileBytes(metaPath));
    return datasetName(metadata) === basename(path) ? tuningOf(metadata) : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${metaPath} is not used: ${error.message}`);
    return undefined;
  }
}

function settingsInManifest({ path }: Input): NamedSettings | undefined {
  const manifest = /^shard-\d+\.npy$/.test(basename(path)) ? readManifest(dirname(path)) : undefined;
  return manifest && { sampleRateHz: manifest.fs, centerHz: manifest.center };
}

export async function settingsOfBareFile(input: Input): Promise<NamedSettings> {
  return (await settingsInSigmf(input)) ?? settingsInManifest(input) ?? settingsInName(input.path);
}
