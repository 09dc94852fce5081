/** Which format a file's name announces. */
import { extname } from 'node:path';
import { findDatatype } from './datatype.js';

export type CaptureFormat = 'sigmf' | 'sigmf-archive' | 'npy' | 'npz' | 'wav' | 'mat' | 'hdf5' | 'csv' | 'raw';

const EXTENSIONS: Readonly<Record<CaptureFormat, readonly string[]>> = {
  sigmf: ['sigmf-meta', 'sigmf-data'],
  'sigmf-archive': ['sigmf', 'tar'],
  npy: ['npy'],
  npz: ['npz'],
  wav: ['wav', 'wave', 'rf64', 'bw64'],
  mat: ['mat'],
  hdf5: ['h5', 'hdf5', 'hdf', 'he5'],
  csv: ['csv', 'tsv'],
  // These say nothing of the datatype.
  raw: ['raw', 'bin', 'dat', 'iq'],
};

/** In lower case and without its dot. */
export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function formatOfPath(path: string): CaptureFormat | undefined {
  if (/\.sigmf\.zip$/i.test(path)) return 'sigmf-archive';
  const extension = extensionOf(path);
  const formats = Object.keys(EXTENSIONS) as CaptureFormat[];
  return formats.find((format) => EXTENSIONS[format].includes(extension)) ?? (findDatatype(extension) && 'raw');
}

export function withoutGzipSuffix(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** Whether an argument names a capture, as opposed to a spec. */
export function isCapturePath(path: string): boolean {
  return path === '-' || formatOfPath(withoutGzipSuffix(path)) !== undefined;
}
