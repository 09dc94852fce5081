import type { Iq } from '../../dsp/iq.js';

/** Something other than a radar that is on the air, with no start or end. */
export interface Station {
  /** Adds its samples from number `first` on, a block at most. */
  addTo(out: Iq, first: number): void;
}

export interface StationSettings {
  readonly sampleRateHz: number;
  /** From the receiver's centre. */
  readonly carrierHz: number;
  /** Its mean power while it sends. */
  readonly power: number;
  /** The channel's nominal width, and how busy it is from 0 to 1. Only LTE and WLAN have them. */
  readonly widthHz: number;
  readonly load: number;
}
