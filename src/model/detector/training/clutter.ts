/**
 * What real bands hold besides tidy LTE and WLAN, none of it radar. Each kind is drawn more widely than it occurs, so
 * that the detector learns what a radar is rather than what our synthesiser does. Sizes are in samples, at 20 MS/s.
 */
import { addInto, dbToAmplitude, multiplyBy, scaleBy } from '../../../dsp/arithmetic.js';
import { inverseFft } from '../../../dsp/fft.js';
import { dbToPower, energyOf, type Iq, sampleCount, sliceIq } from '../../../dsp/iq.js';
import { writePhasors, writeTone } from '../../../dsp/phasor.js';
import type { Random } from '../../../dsp/random.js';
import { CHUNK_SAMPLES } from '../survey.js';

/** A chunk and a margin each side, in which a filter's ends and the start of a packet can fall. */
export const MARGIN = 128;
export const CANVAS_SAMPLES = CHUNK_SAMPLES + 2 * MARGIN;
/** 20 parts per million at 5.8 GHz, in cycles per sample. */
const MOST_MISTUNING = 0.006;
const EDGE_BLOCK = 16;

const scratch = new Float32Array(2 * CANVAS_SAMPLES);
const turning = new Float32Array(2 * CANVAS_SAMPLES);
const cycles = new Float64Array(CANVAS_SAMPLES);

export function meanPowerOf(samples: Iq): number {
  return energyOf(samples) / Math.max(1, sampleCount(samples));
}

export function blockPowersOf(samples: Iq, blockSamples: number): number[] {
  const powers: number[] = [];
  for (let first = 0; first + blockSamples <= sampleCount(samples); first += blockSamples) {
    powers.push(meanPowerOf(sliceIq(samples, first, first + blockSamples)));
  }
  return powers;
}

/** The largest share of the power that one tone has in either end of the canvas, by its likeness to itself later. */
export function toneShareOf(canvas: Iq): number {
  const lag = 2 * 37;
  const length = 2 * 256;
  const shares = [0, canvas.length - length - lag].map((first) => {
    let re = 0;
    let im = 0;
    for (let at = first; at < first + length; at += 2) {
      re += canvas[at + lag] * canvas[at] + canvas[at + lag + 1] * canvas[at + 1];
      im += canvas[at + lag + 1] * canvas[at] - canvas[at + lag] * canvas[at + 1];
    }
    return Math.hypot(re, im) / energyOf(canvas.subarray(first, first + length + lag));
  });
  return Math.max(...shares);
}

/** Traffic lasts longer than a chunk, so it starts in the canvas, ends in it, or fills it. */
function drawSpan(random: Random): readonly [number, number] {
  const edge = random.integer(0, CANVAS_SAMPLES);
  return random.pick([
    [0, edge],
    [edge, CANVAS_SAMPLES],
    [0, CANVAS_SAMPLES],
  ] as const);
}

function addScratch(canvas: Iq, [first, end]: readonly [number, number]): void {
  addInto(sliceIq(canvas, first, end), sliceIq(scratch, first, end));
}

export function shiftFrequency(canvas: Iq, frequency: number, random: Random): void {
  writeTone(turning, frequency, random.uniform(), 1);
  multiplyBy(canvas, turning);
}

/** A step in gain, as from an AGC or a TDD gap, or a short hole, as between the pieces of a triggered recording. */
export function stepGain(canvas: Iq, random: Random): void {
  const first = random.integer(0, CANVAS_SAMPLES);
  const hole = [first, first + Math.round(random.logUniform(10, 500))] as const;
  const span = random.uniform() < 0.4 ? hole : drawSpan(random);
  scaleBy(sliceIq(canvas, ...span), dbToAmplitude(-random.logUniform(3, 60)));
}

/** An OFDM symbol with few or regularly spaced subcarriers swells and fades, where plain noise would be level. */
export function swell(canvas: Iq, random: Random): void {
  const depth = random.uniform(0.1, 0.6);
  writeTone(scratch, 1 / random.logUniform(150, 1500), random.uniform(), depth);
  writeTone(turning, 1 / random.logUniform(40, 600), random.uniform(), depth * random.uniform(0, 0.6));
  for (let at = 0; at < canvas.length; at += 2) {
    const gain = 1 + scratch[at] + turning[at];
    canvas[at] *= gain;
    canvas[at + 1] *= gain;
  }
}

/** A comb of tones, as in a WLAN training field, whose teeth several antennas make as uneven as noise. */
export function repeatBriefly(canvas: Iq, random: Random): void {
  const period = random.pick([16, 16, 16, 20, 32]);
  const length = period * random.pick([5, 5, 10]);
  const piece = sliceIq(canvas, random.integer(0, CANVAS_SAMPLES - length), CANVAS_SAMPLES).subarray(0, 2 * length);
  for (let at = 2 * period; at < piece.length; at++) piece[at] = piece[at - 2 * period];
  scaleBy(piece, dbToAmplitude(random.uniform(-3, 4)));
}

/** A transmitter's carrier and noise come up before its packet and linger after it. */
export function addLeakage(canvas: Iq, random: Random): void {
  const powers = blockPowersOf(canvas, EDGE_BLOCK);
  const rises = powers.slice(2).map((power, block) => Math.log((power + 1e-20) / (powers[block] + 1e-20)));
  const block = rises.reduce((best, rise, index) => (Math.abs(rise) > Math.abs(rises[best]) ? index : best), 0);
  if (Math.abs(rises[block]) < Math.log(30)) return;
  const edge = (block + 1.5) * EDGE_BLOCK;
  // Without its packet in view, leakage is a pulse. Such a chunk needs a second look with its neighbour.
  if (edge < MARGIN + EDGE_BLOCK || edge > CANVAS_SAMPLES - MARGIN - EDGE_BLOCK) return;
  const lead = Math.round(random.logUniform(15, 300));
  const span = rises[block] > 0 ? ([Math.max(0, edge - lead), CANVAS_SAMPLES] as const) : ([0, edge + lead] as const);
  const power = Math.max(powers[block], powers[block + 2]) * dbToPower(random.uniform(-45, -22));
  writeTone(scratch, random.uniform(-1, 1) * MOST_MISTUNING, random.uniform(), Math.sqrt(power));
  if (random.uniform() < 0.5) random.addNoise(scratch, power * dbToPower(random.uniform(-25, 0)));
  addScratch(canvas, span);
}

function addBand(centre: number, width: number, power: number, random: Random, spacing = 1): void {
  const bins = Math.max(3, Math.round(width * CANVAS_SAMPLES));
  const deviation = Math.sqrt((power * spacing) / (2 * bins));
  for (
    let bin = Math.round(centre * CANVAS_SAMPLES - bins / 2), left = bins;
    left > 0;
    bin += spacing, left -= spacing
  ) {
    const at = 2 * ((bin + 2 * CANVAS_SAMPLES) % CANVAS_SAMPLES);
    scratch[at] += deviation * random.normal();
    scratch[at + 1] += deviation * random.normal();
  }
}

/** One to four Gaussian bands that switch together, from one LTE resource block wide to half the band. */
export function addAllocations(canvas: Iq, power: number, random: Random): void {
  scratch.fill(0);
  for (let left = random.pick([1, 1, 2, 3, 4]); left > 0; left--) {
    const centre = random.uniform(-0.5, 0.5);
    addBand(centre, random.logUniform(0.009, 0.5), power * dbToPower(random.uniform(-8, 0)), random);
  }
  inverseFft(scratch);
  addScratch(canvas, drawSpan(random));
}

/**
 * A lightly loaded LTE symbol through a rough path. Its subcarriers are few and alike, so its power gathers in blotches
 * of time and frequency, with peaks far above those of Gaussian noise.
 */
export function addBlotches(canvas: Iq, power: number, random: Random): void {
  const span = drawSpan(random);
  // Reference signals take every sixth subcarrier, and two antennas' sets beat at half the rate at which they repeat.
  const spacing = random.pick([1, 1, 4, 6, 6, 8]);
  const period = spacing > 1 ? (2 * CANVAS_SAMPLES) / spacing : random.logUniform(150, 900);
  const timing = random.uniform();
  const bands = random.integer(2, 5);
  for (let band = 0; band <= bands; band++) {
    scratch.fill(0);
    const width = band === 0 ? random.uniform(0.5, 0.95) : random.logUniform(0.03, 0.2);
    const share = dbToPower(band === 0 ? random.uniform(-8, 1) : random.uniform(-8, 0));
    addBand(band === 0 ? 0 : random.uniform(-0.45, 0.45), width, power * share, random, spacing);
    inverseFft(scratch);
    writeTone(turning, 1 / period, timing + random.uniform(0, 0.4), random.uniform(0.2, band === 0 ? 0.5 : 1));
    for (let at = 0; at < scratch.length; at += 2) {
      scratch[at] *= 1 + turning[at];
      scratch[at + 1] *= 1 + turning[at];
    }
    addScratch(canvas, span);
  }
}

/** A direct-conversion receiver's DC wanders. */
export function addFlicker(canvas: Iq, power: number, random: Random): void {
  scratch.fill(0);
  addBand(0, random.logUniform(0.002, 0.01), power, random);
  inverseFft(scratch);
  addInto(canvas, scratch);
}

export function addSpur(canvas: Iq, power: number, random: Random): void {
  const frequency = random.uniform() < 0.3 ? random.uniform(-1, 1) * MOST_MISTUNING : random.uniform(-0.5, 0.5);
  writeTone(scratch, frequency, random.uniform(), Math.sqrt(power));
  addInto(canvas, scratch);
}

/** Frequency-shift keying, as in Bluetooth and ZigBee, whose envelope is as constant as a radar's. */
export function addKeyedCarrier(canvas: Iq, power: number, random: Random): void {
  const symbolSamples = random.pick([10, 20, 20]);
  const deviation = random.uniform(0.28, 0.5) / (2 * symbolSamples);
  const carrier = random.uniform(-0.5, 0.5);
  const smoothing = 4 / symbolSamples;
  let target = 0;
  let offset = 0;
  cycles[0] = 0;
  for (let index = 1; index < CANVAS_SAMPLES; index++) {
    if (index % symbolSamples === 1) target = random.uniform() < 0.5 ? deviation : -deviation;
    offset += smoothing * (target - offset);
    cycles[index] = cycles[index - 1] + carrier + offset;
  }
  writePhasors(cycles, scratch, Math.sqrt(power), random.uniform());
  addScratch(canvas, drawSpan(random));
}

const BARKER_11 = [1, 1, 1, -1, -1, -1, 1, -1, -1, 1, -1];

/** 802.11b, which spreads each symbol over a Barker code at 11 Mchip/s, or sends a new phase on each chip. */
export function addSpreadCarrier(canvas: Iq, power: number, random: Random): void {
  const carrier = random.pick([0, 0, 0.25, -0.25]) + random.uniform(-1, 1) * MOST_MISTUNING;
  const chipsPerSample = 11 / random.pick([19.2, 20, 20, 25]);
  const phases = random.pick([2, 4]);
  const chipsPerSymbol = random.pick([1, BARKER_11.length, BARKER_11.length]);
  let symbol = -1;
  let phase = 0;
  for (let index = 0; index < CANVAS_SAMPLES; index++) {
    const chip = Math.floor(index * chipsPerSample);
    if (Math.floor(chip / chipsPerSymbol) > symbol) phase = random.integer(0, phases - 1) / phases;
    symbol = Math.floor(chip / chipsPerSymbol);
    cycles[index] = phase + BARKER_11[chip % chipsPerSymbol] / 4;
  }
  writePhasors(cycles, scratch, Math.sqrt(power));
  // A two-tap average stands in for the transmitter's filter.
  for (let index = 0; index < scratch.length - 2; index++) scratch[index] = (scratch[index] + scratch[index + 2]) / 2;
  shiftFrequency(scratch, carrier, random);
  addScratch(canvas, drawSpan(random));
}

/** Sparks, switching transients, dropped samples, and the peaks of an OFDM symbol whose data repeats. */
export function addClicks(canvas: Iq, power: number, random: Random): void {
  const decay = Math.exp(-1 / random.logUniform(0.3, 12));
  for (let left = random.pick([1, 1, 2, 5]); left > 0; left--) {
    let deviation = Math.sqrt(power / 2);
    const first = 2 * random.integer(0, CANVAS_SAMPLES - 1);
    for (let index = first; index < Math.min(canvas.length, first + 160); index += 2, deviation *= decay) {
      canvas[index] += deviation * random.normal();
      canvas[index + 1] += deviation * random.normal();
    }
  }
}
