/** How many hops a pulse has and where they lie, with no guess to go on. */
import type { Iq } from '../../dsp/iq.js';
import type { Scope } from './candidate.js';
import { hopEnergy } from './hops.js';
import { carrier, RunningSum } from './running-sum.js';
import { cellLengthFor, cellSpectrum, strongestTone } from './tones.js';

export interface HopTrain {
  readonly start: number;
  readonly end: number;
  readonly hops: number;
  readonly energy: number;
}

const MOST_HOPS = 64;
/** Counts above this are tried only until one explains the pulse. */
const USUAL_HOPS = 16;
/** A multiple of the true count explains as much, so the least count that comes this close is taken. */
const NEARLY = 0.9;
/** A hop with less energy than this is lost among its spectrum's noise. */
const FAINTEST_HOP = 10;
const SCALE_RATIO = Math.SQRT2;
const FRAMES_PER_HOP = 4;

const running = new RunningSum();

/** For a strong pulse, whose edges are known well: the likeliest counts, best first. */
export function countHops(samples: Iq, scope: Scope): HopTrain[] {
  const { start, end } = scope;
  running.demodulate(samples, carrier(scope.center), start, end);
  const most = Math.min(
    MOST_HOPS,
    scope.energy / FAINTEST_HOP,
    (end - start) / 4,
    2 * Math.sqrt(scope.width * (end - start)),
  );
  const trains: HopTrain[] = [];
  for (let hops = 2; hops <= most; hops++) {
    trains.push({ start, end, hops, energy: hopEnergy(running, scope, hops) });
    if (hops >= USUAL_HOPS && trains.some(({ energy }) => energy > NEARLY * NEARLY * scope.energy)) break;
  }
  const highest = Math.max(...trains.map(({ energy }) => energy));
  return trains.filter(({ energy }) => energy >= NEARLY * highest).slice(0, 2);
}

/** The best run of evenly spaced frames, for hop lengths near the frames' own. */
function bestComb(evidence: readonly number[], first: number, length: number): HopTrain {
  const frameStep = length / FRAMES_PER_HOP;
  let best = { start: 0, end: 0, hops: 0, energy: -Infinity };
  for (let ratio = SCALE_RATIO ** -0.5; ratio < SCALE_RATIO ** 0.5; ratio *= 1.02) {
    const spacing = ratio * FRAMES_PER_HOP;
    for (let offset = 0; offset < spacing; offset += 0.5) {
      let [sum, hops] = [0, 0];
      for (let frame = offset; frame < evidence.length - 1; frame += spacing) {
        const whole = Math.floor(frame);
        if (sum <= 0) [sum, hops] = [0, 0];
        sum += Math.min(1, ratio) * (evidence[whole] + (frame - whole) * (evidence[whole + 1] - evidence[whole]));
        hops++;
        if (hops < 3 || sum <= best.energy) continue;
        const end = first + frame * frameStep + (length * (1 + ratio)) / 2;
        best = { start: end - hops * ratio * length, end, hops, energy: sum };
      }
    }
  }
  return best;
}

/** For a weak pulse, whose edges are in doubt: runs of strong tones at even spacings, best first. */
export function findHopTrains(samples: Iq, scope: Scope): HopTrain[] {
  const pw = scope.end - scope.start;
  const [from, to] = [Math.max(0, scope.start - 3 * scope.reach), scope.end + 3 * scope.reach];
  const cellLength = cellLengthFor(Math.max(scope.width, (8 * USUAL_HOPS) / pw));
  running.demodulate(samples, carrier(scope.center), from, to);
  const total = Math.floor((running.end - from) / cellLength);
  const cells = running.cells(from, cellLength, total);
  const trains: HopTrain[] = [];
  for (let length = pw / 3.5; length > pw / (USUAL_HOPS * 1.3); length /= SCALE_RATIO) {
    const step = Math.max(1, Math.round(length / cellLength / FRAMES_PER_HOP));
    const count = step * FRAMES_PER_HOP;
    const evidence: number[] = [];
    for (let first = 0; first + count <= total; first += step) {
      const { power } = strongestTone(cellSpectrum(cells, first, count, undefined, 1.5));
      evidence.push(power / (count * cellLength) - Math.log(count) - 2);
    }
    trains.push(bestComb(evidence, from, count * cellLength));
  }
  return trains.filter(({ energy }) => energy > 0).sort((a, b) => b.energy - a.energy);
}
