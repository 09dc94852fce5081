/** The stretch of a power profile, over frequency or over time, that is most likely to hold a signal. */

export interface Run {
  readonly first: number;
  /** On a circular profile this may pass the profile's length. */
  readonly end: number;
  /** The log-likelihood ratio against noise, less the log of the number of places where such a run could lie. */
  readonly score: number;
  /** Energy above the noise, in units of the noise in one independent value. */
  readonly excess: number;
  /** How far out the edges could lie at little cost in likelihood. */
  readonly outerFirst: number;
  readonly outerEnd: number;
}

export interface Profile {
  /** Power over the noise's, so 1 on average where there is no signal. */
  readonly values: Float32Array;
  /** Independent values per entry: under 1 for an oversampled profile. */
  readonly independence: number;
  readonly circular: boolean;
}

/** Each trial length is this much longer than the last, and is slid in steps of this share of itself. */
const LENGTH_RATIO = 1.45;
const SLIDE = 0.25;
/** However quiet the noise, a run ends where the power falls to this share of its mean: sidelobes are left out. */
const EDGE_SHARE = 0.12;
const EDGE_ROUNDS = 4;
/** The loss of log-likelihood up to which an edge's position counts as possible. */
const EDGE_DOUBT = 2;

/** Prefix sums. Those of a circular profile go round three times, and runs start in the middle turn. */
let sums = new Float64Array(0);

function accumulate({ values, circular }: Profile): void {
  const { length } = values;
  const turns = circular ? 3 : 1;
  if (sums.length <= turns * length) sums = new Float64Array(turns * length + 1);
  for (let index = 0; index < length; index++) sums[index + 1] = sums[index] + values[index];
  for (let index = length + 1; index <= turns * length; index++) sums[index] = sums[index - length] + sums[length];
}

/** For exponential values whose mean in the run is unknown. */
function scoreOf({ values, independence }: Profile, first: number, end: number): number {
  const mean = Math.max(1, (sums[end] - sums[first]) / (end - first));
  return independence * (end - first) * (mean - 1 - Math.log(mean)) - Math.log(values.length / (end - first));
}

function coarseRun(profile: Profile, minLength: number): [first: number, end: number] {
  const count = profile.values.length;
  const origin = profile.circular ? count : 0;
  let best: [number, number] = [origin, origin + count];
  let bestScore = -Infinity;
  for (let length = Math.min(count, minLength); ; length = Math.min(count, Math.ceil(length * LENGTH_RATIO))) {
    const stride = Math.ceil(length * SLIDE);
    const last = profile.circular ? origin + count - 1 : count - length;
    let first = last;
    let largest = sums[last + length] - sums[last];
    for (let start = origin; start < last; start += stride) {
      const sum = sums[start + length] - sums[start];
      if (sum > largest) {
        largest = sum;
        first = start;
      }
    }
    const score = scoreOf(profile, first, first + length);
    if (score > bestScore) {
      bestScore = score;
      best = [first, first + length];
    }
    if (length === count) return best;
  }
}

/** Walks from `from` to `limit`, and gives the edge with most gain over `threshold`, and the farthest within `doubt` of it. */
function walkEdge(from: number, limit: number, threshold: number, doubt: number): [best: number, outer: number] {
  const direction = limit < from ? -1 : 1;
  let best = from;
  let outer = from;
  let bestGain = -Infinity;
  for (let edge = from; edge !== limit + direction; edge += direction) {
    const gain = direction * (sums[edge] - threshold * edge);
    if (gain > bestGain) {
      bestGain = gain;
      best = edge;
    }
    if (gain >= bestGain - doubt) outer = edge;
  }
  return [best, outer];
}

export function bestRun(profile: Profile, minLength = 1): Run {
  const { values, independence, circular } = profile;
  accumulate(profile);
  let [first, end] = coarseRun(profile, minLength);
  let outerFirst = first;
  let outerEnd = end;
  for (let round = 0; round < EDGE_ROUNDS; round++) {
    const mean = Math.max(1.001, (sums[end] - sums[first]) / (end - first));
    const gainPerPower = 1 - 1 / mean;
    const threshold = Math.max(Math.log(mean) / gainPerPower, EDGE_SHARE * mean);
    const doubt = EDGE_DOUBT / (independence * gainPerPower);
    const reach = 2 * (end - first) + 2;
    const before = [first, end];
    [end, outerEnd] = walkEdge(
      first + 1,
      Math.min(circular ? first + values.length : values.length, end + reach),
      threshold,
      doubt,
    );
    [first, outerFirst] = walkEdge(
      end - 1,
      Math.max(circular ? end - values.length : 0, first - reach, 0),
      threshold,
      doubt,
    );
    if (first === before[0] && end === before[1]) break;
  }
  const turn = Math.floor(first / values.length) * values.length;
  return {
    first: first - turn,
    end: end - turn,
    score: scoreOf(profile, first, end),
    excess: independence * (sums[end] - sums[first] - (end - first)),
    outerFirst: outerFirst - turn,
    outerEnd: outerEnd - turn,
  };
}
