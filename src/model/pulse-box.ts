import { bandOf, layersOf, type Pulse, slotCount } from '../compiler/pulse.js';
import type { Box } from '../dsp/find/box.js';
import type { Receiver } from '../dsp/iq.js';

/** Most of a code's energy lies within this many chip rates of its instantaneous frequency. */
const CHIP_RATES = 0.6;

/** The box that the finder would give a known pulse, for a second look at a first answer. It may overrun the capture. */
export function boxOfPulse(pulse: Pulse, startS: number, { sampleRateHz, centerHz }: Receiver): Box {
  const [lowHz, highHz] = bandOf(pulse);
  const slots = layersOf(pulse.parts).flatMap((layer) => layer.map((part) => layer.length * slotCount(part)));
  const skirtHz = (CHIP_RATES * Math.max(...slots)) / pulse.pw;
  return {
    first: Math.round(startS * sampleRateHz),
    end: Math.ceil((startS + pulse.pw) * sampleRateHz),
    low: (lowHz - skirtHz - centerHz) / sampleRateHz,
    high: (highHz + skirtHz - centerHz) / sampleRateHz,
  };
}
