/** exp(j·2π·cycles) by table and a second-order correction: several times faster than Math.cos, and good to 5e-9. */
import type { Iq } from './iq.js';

const STEPS = 1024;
const RADIANS_PER_STEP = (2 * Math.PI) / STEPS;
const TABLE = new Float64Array(2 * STEPS);
for (let step = 0; step < STEPS; step++) {
  TABLE[2 * step] = Math.cos(step * RADIANS_PER_STEP);
  TABLE[2 * step + 1] = Math.sin(step * RADIANS_PER_STEP);
}

/** Writes `amplitude · exp(j·2π·(cycles[n] + offsetCycles))` to sample n of `out`. */
export function writePhasors(cycles: Float64Array, out: Iq, amplitude = 1, offsetCycles = 0): void {
  for (let index = 0; index < cycles.length; index++) {
    const steps = (cycles[index] + offsetCycles) * STEPS;
    const nearest = Math.floor(steps + 0.5);
    const rest = (steps - nearest) * RADIANS_PER_STEP;
    const entry = (nearest & (STEPS - 1)) << 1;
    const cosRest = amplitude * (1 - 0.5 * rest * rest);
    const sinRest = amplitude * rest;
    out[2 * index] = TABLE[entry] * cosRest - TABLE[entry + 1] * sinRest;
    out[2 * index + 1] = TABLE[entry + 1] * cosRest + TABLE[entry] * sinRest;
  }
}
