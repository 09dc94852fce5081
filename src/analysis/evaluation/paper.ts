/** The figures of "Sig2text, a Vision-language model for Non-cooperative Radar Signal Parsing", on its 13 classes. */
import { PARAMETERS } from '../../../grammar/parameters.js';
import type { ValueName } from './outcome.js';

export interface PaperModel {
  readonly name: string;
  /** By SNR in dB: Table 7 at 0 dB, and the text beside Figure 3 at −10 dB. */
  readonly accuracy: readonly (readonly [snrDb: number, share: number])[];
  /** Table 7, at 0 dB, in MHz² and µs². */
  readonly mse: Partial<Record<ValueName, number>>;
}

export const PAPER_MODELS: readonly PaperModel[] = [
  {
    name: 'Sig2text',
    accuracy: [
      [-10, 0.94],
      [0, 0.999],
    ],
    mse: {
      cf: 3e-4,
      B: 5.3e-3,
      T: 3.4e-3,
      seg_num: 1.4759,
      phasestate_num: 0.0214,
      FH: 1e-4,
      code_length: 0,
      deltaF: 9.8e-3,
    },
  },
  {
    name: 'JMRPE-Net',
    accuracy: [
      [-10, 0.66],
      [0, 0.944],
    ],
    mse: {
      cf: 0.0203,
      B: 0.0222,
      T: 3.1e-3,
      seg_num: 1.773,
      phasestate_num: 0.1639,
      FH: 9.3e-3,
      code_length: 0.0358,
      deltaF: 1e-3,
    },
  },
  {
    name: 'MTViT',
    accuracy: [[0, 0.996]],
    mse: {
      cf: 0.6852,
      B: 0.1441,
      T: 0.098,
      seg_num: 0.1683,
      phasestate_num: 0.1239,
      FH: 0.0217,
      code_length: 0.025,
      deltaF: 2.4e-3,
    },
  },
];

/** The lowest MSE that any of the three has. */
export function papersBest(name: ValueName): number | undefined {
  const all = PAPER_MODELS.flatMap(({ mse }) => mse[name] ?? []);
  return all.length > 0 ? Math.min(...all) : undefined;
}

/** The paper's unit for a value, and its size in SI. */
export function paperUnitOf(name: ValueName): { unit: string; size: number } {
  const kind = name === 'pw' ? 'time' : PARAMETERS[name].kind;
  if (kind === 'frequency') return { unit: 'MHz', size: 1e6 };
  return kind === 'time' ? { unit: 'µs', size: 1e-6 } : { unit: kind === 'angle' ? 'deg' : '', size: 1 };
}

/** NaN for none. */
export function inPaperUnits(name: ValueName, squaredSi: number | null | undefined): number {
  return (squaredSi ?? Number.NaN) / paperUnitOf(name).size ** 2;
}
