/** The picture of a recording of any length, read once and in fixed memory. */
import { basename } from 'node:path';
import { InputError } from '../compiler/errors.js';
import { showQuantity } from '../compiler/print-number.js';
import type { Iq } from '../dsp/iq.js';
import type { Range } from '../plot/axis.js';
import { countOf, describeReceiver } from '../plot/captions.js';
import type { Figure } from '../plot/figure.js';
import { Layout } from '../plot/layout.js';
import { type Overview, OverviewBuilder } from '../plot/overview.js';
import { bandOfReceiver, columnsFor, cropToBand, spectrogramPanel } from '../plot/spectrogram.js';
import { receivedViews } from '../plot/views/received.js';
import type { CaptureFile } from './open.js';
import type { Recording } from './recording.js';

export interface Stretch {
  /** From the recording's first sample. */
  readonly startS?: number;
  readonly durationS?: number;
  /** Shown each block as it is read. It may not keep it. */
  readonly onBlock?: (block: Iq) => void;
}

export interface CapturePictureOptions extends Stretch {
  readonly width?: number;
}

const MOST_ROWS = 12;

/** The band in which a recording can hold anything: a real one has no negative frequencies of its own. */
export function usefulBandOf(recording: Recording): Range {
  const [lowHz, highHz] = bandOfReceiver(recording);
  return [recording.oneSided ? recording.centerHz : lowHz, highHz];
}

export async function overviewOfRecording(
  recording: Recording,
  columns: number,
  stretch: Stretch = {},
): Promise<Overview> {
  const { startS = 0, durationS = Infinity, onBlock } = stretch;
  const first = Math.round(startS * recording.sampleRateHz);
  const builder = new OverviewBuilder(recording, columns, first / recording.sampleRateHz);
  let isEmpty = true;
  const end = first + Math.max(1, Math.round(durationS * recording.sampleRateHz));
  for await (const block of recording.blocks(first, end, { lend: true })) {
    builder.push(block);
    onBlock?.(block);
    isEmpty = false;
  }
  if (isEmpty) throw new InputError(`${recording.file}: it ends before ${showQuantity(startS, 'time')}`);
  return builder.finish();
}

export function titleOf({ file, row }: Recording): string {
  return `${file === '-' ? 'standard input' : basename(file)}${row > 0 ? `, row ${row}` : ''}`;
}

export async function capturePicture(recording: Recording, options: CapturePictureOptions = {}): Promise<Figure> {
  const layout = new Layout(options.width, 2);
  const overview = await overviewOfRecording(recording, columnsFor(layout.wide), options);
  const heading = { title: titleOf(recording), subtitle: describeReceiver(recording, overview.sampleCount) };
  return layout.stack(heading, receivedViews(overview, layout, usefulBandOf(recording)));
}

/** The spectrograms of a file's first rows, or of its first SigMF captures. */
export async function rowsPicture(file: CaptureFile, options: CapturePictureOptions = {}): Promise<Figure> {
  const layout = new Layout(options.width, Math.min(3, file.count));
  const panels: Figure[] = [];
  for (let index = 0; index < Math.min(MOST_ROWS, file.count); index++) {
    const recording = await file.recording(index);
    const { spectrogram } = await overviewOfRecording(recording, columnsFor(layout.panel), options);
    panels.push(
      spectrogramPanel(cropToBand(spectrogram, usefulBandOf(recording)), { ...layout.panel, title: `Row ${index}` }),
    );
  }
  const subtitle = countOf(panels.length, file.count, 'row', 'rows');
  return layout.stack({ title: titleOf(await file.recording(0)), subtitle }, [layout.grid(panels)]);
}
