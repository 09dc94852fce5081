/** A sheet of spectrograms: a few examples of each class, to look at before a long build. */
import { printPulse } from '../compiler/print-pulse.js';
import type { Dataset } from '../compiler/program.js';
import { type Figure, sheet } from '../plot/figure.js';
import { spectrogramPanel } from '../plot/spectrogram.js';
import { drawExample, type Example } from '../synth/example.js';
import type { Backgrounds } from '../synth/interferers/background.js';
import { indexOfTurn } from '../synth/schedule.js';

const EXAMPLES_PER_CLASS = 3;
/** More would make a picture too tall to draw. */
const MOST_CLASSES = 64;
const PANEL = { width: 460, height: 230, colourBar: false } as const;
const DIGITS = 3;

function panelOf(example: Example): Figure {
  const first = example.pulses.at(0);
  const snr = first?.snrDb === undefined ? '' : `, ${first.snrDb.toFixed(1)} dB`;
  const note = first ? printPulse(first.pulse, { digits: DIGITS }) : 'no pulse';
  return spectrogramPanel(example, { ...PANEL, title: `${example.className} #${example.index}${snr}`, note });
}

/** Each row shows a class's first examples, just as they are stored. */
export function previewDataset(dataset: Dataset, backgrounds?: Backgrounds): Figure {
  const { name, classes, count, length } = dataset;
  const shown = classes.slice(0, MOST_CLASSES).flatMap(({ weight }, classIndex) => (weight > 0 ? [classIndex] : []));
  const panels = shown.flatMap((classIndex) =>
    Array.from({ length: EXAMPLES_PER_CLASS }, (_, turn) =>
      panelOf(drawExample(dataset, indexOfTurn(dataset, classIndex, turn), { backgrounds })),
    ),
  );
  const classesShown = shown.length < classes.length ? `${shown.length} of ${classes.length}` : classes.length;
  const subtitle = `${count} examples of ${length} samples; ${classesShown} classes`;
  return sheet(panels, { columns: EXAMPLES_PER_CLASS, title: `Dataset ${name}`, subtitle });
}
