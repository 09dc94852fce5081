/** SigMF metadata as we write it, after the 1.2.6 schema. */
import type { Receiver } from '../dsp/iq.js';

export type SigmfFields = Record<string, unknown>;

export interface SigmfMetadata {
  readonly global: SigmfFields;
  readonly captures: readonly SigmfFields[];
  readonly annotations: readonly SigmfFields[];
}

/** Something in a capture. Frequencies are absolute. */
export interface Annotation {
  readonly firstSample: number;
  readonly sampleCount: number;
  readonly lowHz?: number;
  readonly highHz?: number;
  /** Viewers show about 20 characters of it. */
  readonly label?: string;
  readonly comment?: string;
  /** Written with the prefix `sig2text:`. */
  readonly fields?: SigmfFields;
}

export interface SigmfContents extends Receiver {
  readonly datatype: string;
  readonly description?: string;
  readonly sha512?: string;
  readonly annotations?: Iterable<Annotation>;
  /** Where each capture starts, if there are several at the one tuning. */
  readonly captureStarts?: readonly number[];
}

const SIGMF_VERSION = '1.2.6';
/** Declares the `sig2text:` fields. Readers may ignore them. */
export const SIGMF_EXTENSION = { name: 'sig2text', version: '1.0.0', optional: true } as const;

/** `offset` is the recording's `core:offset`, since SigMF's indices are absolute. */
export function sigmfAnnotation(annotation: Annotation, offset = 0): SigmfFields {
  const { firstSample, sampleCount, lowHz, highHz, label, comment, fields = {} } = annotation;
  const hasBand = lowHz !== undefined && highHz !== undefined;
  return {
    'core:sample_start': offset + Math.max(0, Math.round(firstSample)),
    'core:sample_count': Math.round(sampleCount),
    ...(hasBand && { 'core:freq_lower_edge': lowHz, 'core:freq_upper_edge': highHz }),
    'core:label': label,
    'core:comment': comment,
    'core:generator': 'sig2text',
    ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${SIGMF_EXTENSION.name}:${key}`, value])),
  };
}

/** SigMF requires annotations in this order. */
export function bySampleStart(a: SigmfFields, b: SigmfFields): number {
  return Number(a['core:sample_start'] ?? 0) - Number(b['core:sample_start'] ?? 0);
}

export function sigmfMetadata(contents: SigmfContents): SigmfMetadata {
  const annotations = [...(contents.annotations ?? [])];
  return {
    global: {
      'core:datatype': contents.datatype,
      'core:sample_rate': contents.sampleRateHz,
      'core:version': SIGMF_VERSION,
      'core:recorder': 'sig2text',
      'core:description': contents.description,
      'core:sha512': contents.sha512,
      'core:extensions': annotations.some(({ fields }) => fields) ? [SIGMF_EXTENSION] : undefined,
    },
    captures: (contents.captureStarts ?? [0]).map((start) => ({
      'core:sample_start': start,
      'core:frequency': contents.centerHz,
    })),
    annotations: annotations.map((annotation) => sigmfAnnotation(annotation)).sort(bySampleStart),
  };
}

export function sigmfText(metadata: SigmfMetadata): string {
  return `${JSON.stringify(metadata, null, 2)}\n`;
}

/** The two files of a recording, given either of them or the name that they share. */
export function sigmfPaths(path: string): { metaPath: string; dataPath: string } {
  const base = path.replace(/\.sigmf(-meta|-data)?$/i, '');
  return { metaPath: `${base}.sigmf-meta`, dataPath: `${base}.sigmf-data` };
}
