/** In a synthetic recording with no noise, rounding leaves faint copies of each pulse, and no chunk alone can tell. */
import { energyOf, type Iq } from '../../dsp/iq.js';
import type { Detection } from './detector.js';

/** 140 dB: more than a single-precision float or any receiver holds. */
const LEAST_SHARE = 1e-14;
const RULED_OUT = { p: 0, logOdds: -Infinity, radar: false };

/** Takes one recording's detections in order. */
export class ResidueFilter {
  private loudest = 0;

  /** The detection, or none if its chunk is impossibly faint beside an earlier radar's. */
  filter(detection: Detection, chunk: Iq): Detection {
    if (!detection.radar) return detection;
    const energy = energyOf(chunk);
    this.loudest = Math.max(this.loudest, energy);
    return energy < LEAST_SHARE * this.loudest ? { ...detection, ...RULED_OUT } : detection;
  }
}
