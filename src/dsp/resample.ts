/** Reading samples at any rate and offset, through a tabled windowed sinc. */
import { lowPassTap } from './filter.js';
import { type Iq, sampleCount } from './iq.js';

/** Lobes of the sinc either side. This many keep 83% of the narrower band flat. */
const LOBES = 16;
/** Straight lines between this many points a lobe are within −100 dB of the sinc. */
const POINTS_PER_LOBE = 512;
const KERNEL = Float32Array.from({ length: LOBES * POINTS_PER_LOBE + 2 }, (_, point) =>
  lowPassTap(point / POINTS_PER_LOBE, 1, LOBES),
);

/** How many input samples either side of a position are needed. */
export function resamplingReach(step: number): number {
  return Math.ceil(LOBES * Math.max(1, step));
}

/** Writes the input's value at position `first + n·step` to sample n of `out`, without what would alias there. */
export function resample(input: Iq, first: number, step: number, out: Iq): void {
  const kernel = KERNEL;
  const width = Math.min(1, 1 / step);
  const reach = LOBES / width;
  const pointsPerSample = width * POINTS_PER_LOBE;
  for (let index = 0; index < sampleCount(out); index++) {
    const position = first + index * step;
    const last = Math.floor(position + reach);
    let re = 0;
    let im = 0;
    for (let tap = Math.ceil(position - reach); tap <= last; tap++) {
      const distance = Math.abs(tap - position) * pointsPerSample;
      const point = distance | 0;
      const weight = kernel[point] + (kernel[point + 1] - kernel[point]) * (distance - point);
      re += weight * input[2 * tap];
      im += weight * input[2 * tap + 1];
    }
    out[2 * index] = width * re;
    out[2 * index + 1] = width * im;
  }
}
