/** Many draws of one spec, each in a file of its own, with a table of their parameters. */
import { basename } from 'node:path';
import type { Scene, Waveform } from '../compiler/program.js';
import { loadBackgrounds } from '../io/backgrounds.js';
import { type CsvCell, writeCsv } from '../io/csv-out.js';
import { type Synthesised, type SynthOptions, synthesiseToFile } from '../io/write-rendering.js';
import { Rendering } from '../synth/rendering.js';
import { PULSE_TABLE_HEADER, pulseRows, TRIAL_TABLE_HEADER, trialPaths, trialRows } from './trial-tables.js';

type Blocks = readonly (Waveform | Scene)[];

export interface TrialOptions extends SynthOptions {
  readonly count: number;
  readonly onTrial?: (result: Synthesised) => void;
}

/** Trial 0 is what the spec gives by itself. Returns the path of the table, which appears only once all are written. */
export async function writeTrials(blocks: Blocks, path: string, options: TrialOptions): Promise<string> {
  const { table, pathOf } = trialPaths(path, options.count);
  const backgrounds = options.backgrounds ?? (await loadBackgrounds(blocks));
  async function* rows(): AsyncGenerator<CsvCell[]> {
    for (let trial = 0; trial < options.count; trial++) {
      const result = await synthesiseToFile(blocks, pathOf(trial), { ...options, backgrounds, trial });
      options.onTrial?.(result);
      yield* trialRows(result.rendering, trial, basename(pathOf(trial)));
    }
  }
  await writeCsv(table, TRIAL_TABLE_HEADER, rows());
  return table;
}

/** A CSV with a row for each pulse of each trial. */
export async function writePulseTable(blocks: Blocks, path: string, options: TrialOptions): Promise<void> {
  const backgrounds = options.backgrounds ?? (await loadBackgrounds(blocks));
  function* rows(): Generator<CsvCell[]> {
    for (let trial = 0; trial < options.count; trial++) {
      yield* pulseRows(new Rendering(blocks, { ...options, backgrounds, trial }), trial);
    }
  }
  await writeCsv(path, PULSE_TABLE_HEADER, rows());
}
