/**
 * What a file means: checked, with references, defaults and inherited settings resolved. It is plain data, so it can
 * be sent to a worker. Values are in Hz, seconds, degrees and dB, and a percentage is a fraction from 0 to 1.
 * The checker has made sure that whatever can be drawn from it is valid and lies within the receiver's band.
 */
import type { ModulationName } from '../../grammar/catalogue.js';
import type { ScalarName, Sweep } from '../../grammar/parameters.js';
import type { HopPhase } from '../../grammar/settings.js';

/** How often a value is drawn afresh. Without it, once for the whole example, trial or train. */
export type Per = 'pulse' | 'burst';

/** `a..b`: uniform, with both ends included. */
export interface Range {
  readonly kind: 'range';
  readonly low: number;
  readonly high: number;
  /** Only `low + k·step` is drawn, and `high` is such a value. Whole-number ranges always have a step. */
  readonly step?: number;
  /** `a..b log`: uniform in the logarithm, then rounded to the nearest step if there is one. */
  readonly log?: boolean;
  /** `FH 0.5..20/N`: that end is divided by the length of the part's code, which is drawn first. */
  readonly lowPerHop?: boolean;
  readonly highPerHop?: boolean;
  readonly per?: Per;
}

/** `[a, b]`: each option is as likely as any other, whether it is one value or a whole range. */
export interface Choice<Option = Distribution> {
  readonly kind: 'choice';
  readonly options: readonly Option[];
  readonly per?: Per;
}

/** Only the outermost range or choice has a `per`. */
export type Distribution = number | Range | Choice;

/** `Code random 4..12`: a Costas code, a permutation of 1..N for Step, bits, or states below `phasestate_num`. */
export interface RandomCode {
  readonly kind: 'random';
  readonly length: Distribution;
  /** Of the length and the code together. */
  readonly per?: Per;
}

/** A fixed code is a choice of one. */
export type CodeDistribution = RandomCode | Choice<readonly number[]>;

/** A part of one modulation. It holds exactly the parameters that the catalogue lists for it, defaults included. */
export interface PartTemplate extends Partial<Readonly<Record<ScalarName, Distribution>>> {
  readonly type: ModulationName;
  /** Absent only after the first part: it then takes the value that was drawn for the part before. */
  readonly cf?: Distribution;
  readonly sweep: Choice<Sweep>;
  readonly Code?: CodeDistribution;
}

export interface PulseTemplate {
  /** Each part is a choice among modulations of one family, `PM [Frank, P1]`; most often a choice of one. */
  readonly parts: readonly Choice<PartTemplate>[];
  readonly pw: Distribution;
}

/** The time from one pulse's start to the next one's. */
export interface Repetition {
  /** Whether the values are intervals in seconds or rates in Hz. Ranges are uniform in the one that was stated. */
  readonly kind: 'pri' | 'prf';
  /** One stagger cycle: the gap after pulse i of a burst is value `i mod length`. */
  readonly values: readonly Distribution[];
  /**
   * `stagger 2..3 apart 20..50Hz`: the cycle is instead `count` different draws of the only value, in random order.
   * With `apart`, each differs from the next higher by an amount in that range. Some such cycle always exists.
   */
  readonly stagger?: { readonly count: Distribution; readonly apart?: readonly [low: number, high: number] };
  /** Each gap is multiplied by its own uniform draw from 1 ± jitter. */
  readonly jitter?: Distribution;
}

/** The size of a burst: so many `pulses`, so many stagger `cycles`, or the pulses that start within a `dwell` time. */
export interface BurstSize {
  readonly kind: 'pulses' | 'cycles' | 'dwell';
  readonly value: Distribution;
}

export interface Bursts {
  readonly count: Distribution;
  /**
   * `interval` is from one burst's start to the next one's. `gap` is extra silence after a burst's last PRI. `span` is
   * cut into one equal slot for each burst, which starts at a uniformly random time that keeps it in its slot.
   */
  readonly spacing: { readonly kind: 'interval' | 'gap' | 'span'; readonly value: Distribution };
}

/** Pulse or burst i is moved from its carrier by a fresh draw of offset `i mod length`. */
export interface Agility {
  readonly offsets: readonly Distribution[];
  readonly per: Per;
}

/** A turning antenna, which scales each pulse by its one-way gain towards the receiver. `snr` is that on boresight. */
export interface Scan {
  /** Seconds for a full turn. */
  readonly period: Distribution;
  /** Degrees between the half-power points of a sinc-shaped beam. */
  readonly beamwidth: Distribution;
  /** The gain never falls below this many dB relative to boresight. It is negative. */
  readonly floor: Distribution;
  /** Degrees that the beam has yet to turn, at the train's start, to point at the receiver. */
  readonly bearing: Distribution;
}

/** Pulses never overlap one another, though they may touch. */
export interface Train {
  readonly repetition: Repetition;
  /** Without one the train is endless: it fills its scene or example, and by itself is one stagger cycle. */
  readonly size?: BurstSize;
  /** Only with a size. Without it there is one burst. */
  readonly bursts?: Bursts;
  readonly agility?: Agility;
  readonly scan?: Scan;
}

/** A copy of the signal that arrives `delay` seconds late, `gain` dB stronger, with a random phase. */
export interface Echo {
  readonly delay: Distribution;
  readonly gain: Distribution;
}

/** What the transmitter and the path do to one signal. The keys are the settings' names; absent means ideal. */
export interface Channel {
  /** Seconds, within `pw`, of the raised-cosine edges. If together they outlast the pulse, both shrink to fit. */
  readonly rise?: Distribution;
  readonly fall?: Distribution;
  /** dB that the power falls, evenly in dB, from the pulse's start to its end. */
  readonly droop?: Distribution;
  /** dB from peak to trough of a random smooth swell of the envelope, a few cycles in a pulse. */
  readonly ripple?: Distribution;
  /** RMS degrees of Gaussian phase noise, whose spectrum is flat up to `phase_noise_bw` Hz and falls as 1/f² above. */
  readonly phase_noise?: Distribution;
  /** Present whenever `phase_noise` is. */
  readonly phase_noise_bw?: Distribution;
  /** At each hop of an FC part, the whole phase goes back to the pulse's first (`restart`) or is drawn (`random`). */
  readonly hop_phase?: Choice<HopPhase>;
  /** Hz added to the signal's frequency. The label's `cf` does not include it. */
  readonly doppler?: Distribution;
  readonly multipath?: readonly Echo[];
}

/** What the receiver does to the sum of signals, interferers and noise, in this order. Absent means ideal. */
export interface FrontEnd {
  /** Hz added to every frequency by a mistuned receiver. The label's `cf` does not include it. */
  readonly offset?: Distribution;
  /** The full width in Hz, about the centre, of the receiver's filter. `snr` is that before the filter. */
  readonly passband?: Distribution;
  /** dB by which Q is stronger than I, and degrees by which they miss being at right angles. */
  readonly iq_gain?: Distribution;
  readonly iq_phase?: Distribution;
  /** The power of a constant of random phase, in dB over the noise's power, or over a pulse's if there is no noise. */
  readonly dc?: Distribution;
  /** I and Q are limited to this many dB over the RMS magnitude of the strongest signal plus the noise. */
  readonly clip?: Distribution;
  /** I and Q are rounded to this many bits, with full scale at `clip`, or else just above the peak. */
  readonly bits?: Distribution;
}

/** When and how strongly something is received. */
export interface Arrival {
  /** dB of its power, while it is on, over the noise's power in the whole sampled band. Absent means no noise. */
  readonly snr?: Distribution;
  /** Seconds to its start. Absent means 0, except for a class's signal, which starts on any sample that fits. */
  readonly at?: Distribution;
  /** Seconds after which it stops; no later pulse starts. */
  readonly for?: Distribution;
  /** The probability that an interferer or a scene's emitter is there at all. Absent means 1. */
  readonly chance?: number;
}

/** One radar, as it reaches the receiver. */
export interface Signal extends Arrival {
  /** The waveform's name, if it has one. */
  readonly name?: string;
  readonly pulse: PulseTemplate;
  /** Absent for a single pulse. */
  readonly train?: Train;
  readonly channel: Channel;
}

/** An interferer always has an `snr`. Its `cf` is absolute, and its occupied band lies within the receiver's. */
export type Interferer = Arrival & { readonly snr: Distribution } & (
    | {
        readonly type: 'LTE';
        readonly cf: Distribution;
        /** The channel's nominal width: 1.4, 3, 5, 10, 15 or 20 MHz. */
        readonly B: Distribution;
        /** The share of resource blocks that carry data. Reference and synchronisation signals are always sent. */
        readonly load: Distribution;
      }
    | {
        readonly type: 'WLAN';
        readonly cf: Distribution;
        /** 20 MHz (802.11a or n) or 40 MHz (802.11n). */
        readonly B: Distribution;
        /** The share of the time that bursts fill. */
        readonly load: Distribution;
      }
    | { readonly type: 'tone'; readonly cf: Distribution }
    | {
        /** A stretch of a recording, from a random start and looped if need be. */
        readonly type: 'recording';
        /** Absolute, once the spec is loaded from a file. */
        readonly path: string;
        /** Where its centre is put. Absent means at the receiver's centre. */
        readonly cf?: Distribution;
        /** Its sample rate in Hz, for a file that does not say. */
        readonly rate?: number;
      }
  );

/** The sampled band, `centerHz ± sampleRateHz / 2`. */
export interface Tuning {
  readonly sampleRateHz: number;
  readonly centerHz: number;
  /** True if the user stated no band and the default one had to be moved or widened. */
  readonly tunedToFit: boolean;
  /** True if the user gave `fs` or `center`. */
  readonly stated?: boolean;
}

/** A sentence, or a `waveform` block. */
export interface Waveform {
  readonly kind: 'waveform';
  /** Absent for a sentence. */
  readonly name?: string;
  readonly signal: Signal;
  readonly receiver: Tuning;
  readonly frontEnd: FrontEnd;
  readonly seed?: number;
}

/** A class holds all that applies to it: the dataset's settings and interferers, then its own. */
export interface DatasetClass {
  readonly name: string;
  /** Its share of the examples is its weight over the sum of the weights. */
  readonly weight: number;
  /** Each example holds one of these, each as likely as any other. There are none in a noise-only class. */
  readonly signals: readonly Signal[];
  readonly interferers: readonly Interferer[];
  readonly frontEnd: FrontEnd;
}

export interface Split {
  readonly name: string;
  /** The shares of a dataset's splits add up to 1. */
  readonly share: number;
}

export interface Dataset {
  readonly kind: 'dataset';
  readonly name: string;
  readonly receiver: Tuning;
  readonly count: number;
  /** Samples in an example. Every pulse, and every train that has a size, fits. */
  readonly length: number;
  readonly seed: number;
  readonly classes: readonly DatasetClass[];
  /** Empty if the dataset is not split. */
  readonly splits: readonly Split[];
}

export interface Scene {
  readonly kind: 'scene';
  readonly name: string;
  readonly receiver: Tuning;
  /** Seconds. Whatever lasts longer is cut off. */
  readonly duration: number;
  readonly seed?: number;
  /** Either all have an `snr`, or none does and there are no interferers: the scene then has no noise. */
  readonly signals: readonly Signal[];
  readonly interferers: readonly Interferer[];
  readonly frontEnd: FrontEnd;
}

export type Block = Waveform | Dataset | Scene;

export interface Program {
  /** The sentences outside any block, in order. */
  readonly sentences: readonly Waveform[];
  /** The file's own named blocks, in order. */
  readonly blocks: readonly Block[];
}
