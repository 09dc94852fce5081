/** How often each true class was called each class. */
import { Figure, fitText, textWidth } from './figure.js';
import { heading, headingHeight, type PanelOptions } from './frame.js';
import { type Content, svg } from './markup.js';

export interface ConfusionOptions extends Pick<PanelOptions, 'title' | 'note'> {
  /** The true classes, one a row. */
  readonly labels: readonly string[];
  /** The answers, one a column, if they are not the same as `labels`. */
  readonly answers?: readonly string[];
  /** `counts[truth][answer]`. Cells show percentages of their row. */
  readonly counts: readonly (readonly number[])[];
}

const CELL = 28;
const WIDEST_LABEL = 130;
const AXIS_TITLE_ROOM = 30;

function cell(share: number, isRight: boolean, left: number, top: number): Content {
  const box = `M${left} ${top}h${CELL}v${CELL}h-${CELL}z`;
  if (!(share > 0)) return svg`<path class="grid" d="${box}"/>`;
  // Even the rarest mistake is tinted, and the darkest tint still lets the theme's ink be read.
  const opacity = (0.1 + 0.5 * Math.sqrt(share)).toFixed(2);
  const text = share < 0.005 ? '<1' : Math.min(share < 1 ? 99 : 100, Math.round(100 * share));
  return svg`<path class="fill${isRight ? 0 : 1}" fill-opacity="${opacity}" d="${box}"/><path class="grid" d="${box}"/>
<text class="middle" x="${left + CELL / 2}" y="${top + CELL / 2 + 4}">${text}</text>`;
}

export function confusionMatrix(options: ConfusionOptions): Figure {
  const { labels, answers = labels, counts } = options;
  const [rowNames, columnNames] = [labels, answers].map((names) => names.map((name) => fitText(name, WIDEST_LABEL)));
  const roomFor = (names: string[]): number => Math.ceil(Math.max(0, ...names.map((name) => textWidth(name))));
  const left = roomFor(rowNames) + AXIS_TITLE_ROOM;
  const top = headingHeight(options);
  const [right, bottom] = [left + CELL * answers.length, top + CELL * labels.length];
  const width = Math.max(right + 16, 320);
  const height = bottom + roomFor(columnNames) + AXIS_TITLE_ROOM;
  const rows = counts.map((row, truth) => {
    const total = row.reduce((sum, count) => sum + count, 0);
    const y = top + CELL * truth;
    return [
      svg`<text class="faint end" x="${left - 6}" y="${y + CELL / 2 + 4}">${rowNames[truth]}</text>`,
      row.map((count, answer) => cell(count / total, answers[answer] === labels[truth], left + CELL * answer, y)),
    ];
  });
  const columns = columnNames.map(
    (name, answer) => svg`<text class="faint end"
 transform="translate(${left + CELL * (answer + 0.5) + 4} ${bottom + 6}) rotate(-90)">${name}</text>`,
  );
  const body = svg`${heading(options, left, width - 16)}${rows}${columns}
<text class="middle" x="${(left + right) / 2}" y="${height - 7}">Answer (% of row)</text>
<text class="middle" transform="translate(15 ${(top + bottom) / 2}) rotate(-90)">Truth</text>`;
  return new Figure({ width, height }, options.title ?? 'Confusion matrix', body);
}
