/** One self-contained page about what `parse` found. */
import { basename } from 'node:path';
import { writeAtomic } from '../../io/atomic.js';
import { openCaptureFile } from '../../io/open.js';
import type { ReadOptions, Recording } from '../../io/recording.js';
import { countOf } from '../../plot/captions.js';
import { html, type Markup } from '../../plot/markup.js';
import { htmlPage } from '../../plot/page.js';
import { type Emitter, findEmitters } from '../emitters/emitters.js';
import { loadStandards } from '../emitters/standards.js';
import type { FiledPulse } from '../results/descriptor-words.js';
import { recordingSection } from './section.js';

export interface ReportOptions {
  readonly read?: ReadOptions;
  /** Told how many more samples have been read. */
  readonly onProgress?: (samples: number) => void;
}

/** Each takes up to a few megabytes of the page. */
const MOST_RECORDINGS = 12;
const STYLE = 'td:not(:last-child){white-space:nowrap}';

/** Where the pulses were already sorted into trains, those keep their names. */
function emittersOf(pulses: readonly FiledPulse[]): Emitter[] {
  const printedNames = new Map<unknown, string | undefined>(pulses.map((pulse) => [pulse, pulse.emitter]));
  return findEmitters(pulses, { standardsOf: loadStandards() }).map((emitter) => ({
    ...emitter,
    name: printedNames.get(emitter.members[0]) ?? emitter.name,
  }));
}

function holds({ firstSample, sampleCount = Infinity, sampleRateHz }: Recording, { start, pw }: FiledPulse): boolean {
  const middle = (start + pw / 2) * sampleRateHz - firstSample;
  return middle >= 0 && middle < sampleCount;
}

/** Each file is read once more, so none can be standard input. */
export async function writeHtmlReport(
  path: string,
  pulsesByFile: ReadonlyMap<string, readonly FiledPulse[]>,
  { read, onProgress }: ReportOptions = {},
): Promise<void> {
  const sections: Markup[] = [];
  let recordingCount = 0;
  let pulseCount = 0;
  for (const [name, pulses] of pulsesByFile) {
    const file = await openCaptureFile(name, { ...read, skipChecks: true }, () => {});
    recordingCount += file.count;
    pulseCount += pulses.length;
    for (let index = 0; index < file.count && sections.length < MOST_RECORDINGS; index++) {
      const recording = await file.recording(index);
      const ofRow = pulses.filter(({ row }) => row === recording.row);
      const own = ofRow.filter((pulse) => holds(recording, pulse));
      sections.push(await recordingSection(recording, own, emittersOf(ofRow), onProgress));
    }
  }
  const [first] = pulsesByFile.keys();
  const title = pulsesByFile.size === 1 ? `Radar pulses in ${basename(first)}` : 'Radar pulses';
  const counts = `${countOf(pulseCount, pulseCount, 'pulse', 'pulses')} in all. Shown: ${countOf(sections.length, recordingCount, 'recording', 'recordings')}.`;
  const body = html`${recordingCount > 1 && html`<h1>${title}</h1><p class="note">${counts}</p>`}${sections}`;
  await writeAtomic(path, await htmlPage({ title, body, style: STYLE }));
}
