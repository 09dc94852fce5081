/** Figures as SVG and PNG files. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { UsageError } from '../compiler/errors.js';
import { type Figure, toSvg } from '../plot/figure.js';
import type { Theme } from '../plot/theme.js';
import { writeAtomic } from './atomic.js';
import { packagePath } from './package-files.js';

export interface PictureOptions {
  /** A PNG cannot follow the viewer, so there `auto` is light. */
  readonly theme?: Theme;
  /** A PNG's pixels for each unit of the figure's size. */
  readonly scale?: number;
}

const FONT_FILES = ['Inter-Regular.ttf', 'Inter-SemiBold.ttf'];
/** Sharp on a high-density screen. */
const DEFAULT_SCALE = 2;
/** A heat map has about one cell for each unit, so smoothing would add little but time. */
const NEAREST_PIXEL = 1;

async function loadRasteriser() {
  const { initWasm, Resvg } = await import('@resvg/resvg-wasm');
  await initWasm(await readFile(createRequire(import.meta.url).resolve('@resvg/resvg-wasm/index_bg.wasm')));
  const fontBuffers = await Promise.all(FONT_FILES.map((name) => readFile(packagePath('assets', name))));
  return { Resvg, fontBuffers };
}

let rasteriser: ReturnType<typeof loadRasteriser> | undefined;

/** The same on every machine: it uses the fonts that ship in this package, and no others. */
export async function rasterise(svg: string, scale: number = DEFAULT_SCALE): Promise<Uint8Array> {
  rasteriser ??= loadRasteriser();
  const { Resvg, fontBuffers } = await rasteriser;
  const drawing = new Resvg(svg, {
    font: { fontBuffers, defaultFontFamily: 'Inter' },
    imageRendering: NEAREST_PIXEL,
    fitTo: { mode: 'zoom', value: scale },
  });
  const image = drawing.render();
  const png = image.asPng();
  image.free();
  drawing.free();
  return png;
}

export function toPng(figure: Figure, { theme, scale }: PictureOptions = {}): Promise<Uint8Array> {
  return rasterise(toSvg(figure, theme === 'dark' ? 'dark' : 'light'), scale);
}

/** Call it before long work, so that a wrong name is refused at once. */
export function pictureFormatOf(path: string): 'svg' | 'png' {
  const format = extname(path).slice(1).toLowerCase();
  if (format === 'svg' || format === 'png') return format;
  throw new UsageError(`${path}: the name of a picture must end in .svg or .png`);
}

/** The extension picks the format. */
export async function writePicture(path: string, figure: Figure, options: PictureOptions = {}): Promise<void> {
  await writeAtomic(
    path,
    pictureFormatOf(path) === 'svg' ? toSvg(figure, options.theme) : await toPng(figure, options),
  );
}
