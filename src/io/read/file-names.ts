/** The settings that recording programs put in a file's name. */
import { basename } from 'node:path';

export interface NamedSettings {
  readonly sampleRateHz?: number;
  readonly centerHz?: number;
  readonly datatype?: string;
}

const GQRX = /gqrx_\d{8}_\d{6}_(\d+)_(\d+)_fc/i;
/** SDR# (`…_915000000Hz_IQ`), HDSDR (`…_7100kHz_RF`), SDRuno and SDR++ (`baseband_915000000Hz_…`). */
const TUNED = /_(\d+(?:\.\d+)?)([kMG]?)Hz_(?:IQ|RF)|(?:^baseband|^SDRuno_.*)_(\d+)(k?)Hz/i;
/** rtl_433 writes `g001_433.92M_250k.cu8`. */
const RTL_433 = /_(\d+(?:\.\d+)?)M_(\d+(?:\.\d+)?)k\.c[usf]\d+$/;
/** `…_20Msps…`, as many people and programs name their files. */
const RATE = /(?:^|[\s_-])(?<!\d[_,])(\d+(?:\.\d+)?)([kMG]?)sps(?![a-z])/i;
const EXPONENTS: Readonly<Record<string, number>> = { '': 0, k: 3, m: 6, g: 9 };

function hertz(digits: string, prefix: string): number {
  return Number(`${digits}e${EXPONENTS[prefix.toLowerCase()]}`);
}

export function settingsInName(path: string): NamedSettings {
  const name = basename(path);
  const gqrx = GQRX.exec(name);
  if (gqrx) return { centerHz: Number(gqrx[1]), sampleRateHz: Number(gqrx[2]), datatype: 'cf32_le' };
  const rtl = RTL_433.exec(name);
  if (rtl) return { centerHz: hertz(rtl[1], 'M'), sampleRateHz: hertz(rtl[2], 'k') };
  const tuned = TUNED.exec(name);
  const rate = RATE.exec(name);
  return {
    centerHz: tuned ? hertz(tuned[1] ?? tuned[3], tuned[2] ?? tuned[4]) : undefined,
    // Without a prefix, "sps" usually means samples per symbol.
    sampleRateHz: rate?.[2] ? hertz(rate[1], rate[2]) : undefined,
  };
}
