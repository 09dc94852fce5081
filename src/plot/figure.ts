/** A picture of a known size, which can stand alone, join a sheet or go into a page. */
import { type Content, Markup, svg } from './markup.js';
import { FONT_PX, figureStyle, type Theme, TITLE_PX } from './theme.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** As markup it is an `<svg>` element without a style sheet, which is what a page needs. */
export class Figure extends Markup implements Size {
  readonly width: number;
  readonly height: number;

  constructor(
    { width, height }: Size,
    /** What the figure shows, for a screen reader. */
    readonly label: string,
    readonly body: Markup,
  ) {
    super(root({ width, height }, label, body).source);
    this.width = width;
    this.height = height;
  }
}

function root({ width, height }: Size, label: string, body: Content): Markup {
  return svg`<svg xmlns="http://www.w3.org/2000/svg" class="figure" role="img" aria-label="${label}"
 width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${body}</svg>`;
}

/** The text of an SVG file. */
export function toSvg(figure: Figure, theme: Theme = 'auto'): string {
  const paper = svg`<rect class="paper" width="${figure.width}" height="${figure.height}"/>`;
  return `${root(figure, figure.label, svg`<style>${new Markup(figureStyle(theme))}</style>${paper}${figure.body}`)}\n`;
}

/** A coordinate, to the tenth of a pixel. */
export function px(value: number): number {
  return Math.round(value * 10) / 10;
}

/** Widths in ems, near enough for Inter and for the system fonts that stand in for it. */
function emsOf(character: string): number {
  if (" .,:;'|!iIjl()[]ftr".includes(character)) return 0.33;
  if ('mwMW%…'.includes(character)) return 0.9;
  return /[A-Z\d]/.test(character) ? 0.66 : 0.59;
}

export function textWidth(text: string, fontPx: number = FONT_PX): number {
  let ems = 0;
  for (const character of text) ems += emsOf(character);
  return ems * fontPx;
}

/** The text, cut short with an ellipsis if it is wider than `width`. */
export function fitText(text: string, width: number, fontPx: number = FONT_PX): string {
  let room = width / fontPx - emsOf('…');
  let kept = '';
  for (const character of text) {
    room -= emsOf(character);
    if (room < 0) return textWidth(text.slice(kept.length, kept.length + 3), 1) <= emsOf('…') ? text : `${kept}…`;
    kept += character;
  }
  return text;
}

export interface SheetOptions {
  readonly columns?: number;
  readonly title?: string;
  readonly subtitle?: string;
}

export const GAP = 10;
const LINE = 20;

/** Figures in rows of `columns`, each at its own size. Sheets may hold sheets. */
export function sheet(figures: readonly Figure[], { columns = 2, title, subtitle }: SheetOptions = {}): Figure {
  const margin = title || subtitle ? GAP : 0;
  const placed: Markup[] = [];
  let top = margin + (title ? LINE : 0) + (subtitle ? LINE : 0);
  let width = 0;
  for (let first = 0; first < figures.length; first += columns) {
    const row = figures.slice(first, first + columns);
    let left = margin;
    for (const figure of row) {
      placed.push(svg`<g transform="translate(${left} ${top})">${figure.body}</g>`);
      left += figure.width + GAP;
    }
    width = Math.max(width, left - GAP + margin);
    top += Math.max(...row.map((figure) => figure.height)) + GAP;
  }
  const left = margin + GAP;
  const room = width - 2 * left;
  const heading = [
    title && svg`<text class="title" x="${left}" y="${margin + 13}">${fitText(title, room, TITLE_PX)}</text>`,
    subtitle &&
      svg`<text class="faint" x="${left}" y="${margin + (title ? LINE : 0) + 11}">${fitText(subtitle, room)}</text>`,
  ];
  const size = { width: Math.max(1, width), height: Math.max(1, top - GAP + margin) };
  return new Figure(size, title ?? figures[0]?.label ?? '', svg`${heading}${placed}`);
}
