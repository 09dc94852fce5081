/** Real values as levels: positions on a scale, in the units of a frame. */
import { PARAMETERS, type ScalarName } from '../../../grammar/parameters.js';

export interface Scale {
  readonly low: number;
  readonly high: number;
  /** Levels are evenly spaced in the value, its square root or its logarithm. */
  readonly warp: 'linear' | 'root' | 'log';
}

/** A parameter has the scale of its kind, so a new one needs none of its own. */
export type Scales = Readonly<Record<'cf' | 'frequency' | 'time' | 'angle' | 'number' | 'at' | 'pw', Scale>>;
export type RealName = ScalarName | 'at' | 'pw';

/** The origin and unit of frequency and of time: those of the picture that the network sees. */
export interface Frame {
  readonly centerHz: number;
  readonly widthHz: number;
  readonly startS: number;
  readonly durationS: number;
}

export const UNIT_FRAME: Frame = { centerHz: 0, widthHz: 1, startS: 0, durationS: 1 };

interface Ruler {
  readonly levels: number;
  readonly scales: Scales;
}

const WARPS: Record<Scale['warp'], readonly [forward: (value: number) => number, back: (value: number) => number]> = {
  linear: [Number, Number],
  root: [Math.sqrt, (value) => value * value],
  log: [Math.log, Math.exp],
};

function scaleNameOf(name: RealName): keyof Scales {
  if (name === 'cf' || name === 'at' || name === 'pw') return name;
  return PARAMETERS[name].kind as keyof Scales;
}

function axisOf(scale: keyof Scales, frame: Frame): readonly [origin: number, unit: number] {
  if (scale === 'cf' || scale === 'frequency') return [scale === 'cf' ? frame.centerHz : 0, frame.widthHz];
  if (scale === 'angle' || scale === 'number') return [0, 1];
  return [scale === 'at' ? frame.startS : 0, frame.durationS];
}

/** A fractional level, which lies outside 0 to `levels − 1` if the value is off the scale. */
export function levelOf({ levels, scales }: Ruler, name: RealName, value: number, frame: Frame): number {
  const scale = scaleNameOf(name);
  const { low, high, warp } = scales[scale];
  const [origin, unit] = axisOf(scale, frame);
  const relative = scale === 'angle' ? value - 360 * Math.floor((value - low) / 360) : (value - origin) / unit;
  const [forward] = WARPS[warp];
  return ((levels - 1) * (forward(relative) - forward(low))) / (forward(high) - forward(low));
}

export function valueAtLevel({ levels, scales }: Ruler, name: RealName, level: number, frame: Frame): number {
  const scale = scaleNameOf(name);
  const { low, high, warp } = scales[scale];
  const [origin, unit] = axisOf(scale, frame);
  const [forward, back] = WARPS[warp];
  return origin + unit * back(forward(low) + ((forward(high) - forward(low)) * level) / (levels - 1));
}
