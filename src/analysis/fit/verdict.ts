/** What a finished contest says: a sentence with its rivals, or that the pulse is unknown. */
import { modulationOf } from '../../../grammar/catalogue.js';
import { printPulse } from '../../compiler/print-pulse.js';
import { bandOf, type Pulse } from '../../compiler/pulse.js';
import type { FoundBox } from '../../dsp/find/box.js';
import { type Capture, powerToDb, sampleCount } from '../../dsp/iq.js';
import { boxOfPulse } from '../../model/pulse-box.js';
import type { Alternative, PulseReport } from '../report.js';
import { areTwins, restate } from '../scoring/twins.js';
import { opposite, realParameters, UNIT_RECEIVER } from './candidate.js';
import { type Contest, FAULT_FREEDOM, isWritten } from './contest.js';
import { energyInBox } from './leftover.js';
import { type Measured, measure } from './measure.js';
import { type Fit, refine, worthOf } from './refine.js';
import { MOST_ENERGY, type View } from './view.js';

/** Noise alone gives the best tone, or the best of all sentences, these nats more than twice the log of its length. */
const CHANCE_NATS = { tone: 6, other: 13 };
/** Above this a lock is real, and what it seems to leave gets the benefit of the doubt. */
const SURE_NATS = 70;
/** A sentence must explain this share of the pulse, once a smooth envelope is allowed. */
const LEAST_SHARE = 0.78;
/** A written code or a second part has the freedom to explain more. */
const LEAST_SHARE_IF_FREE = 0.87;
/** So has any sentence for a pulse of few cycles: this much more, falling by e over this many cycles. */
const FEW_CYCLES = { share: 0.14, cycles: 12 };
/** An uneven envelope is a mark of noise, so this much of the share that it explains is asked for again. */
const RIPPLE_DOUBT = 0.7;
const MOST_ASKED = 0.94;
const MOST_ALTERNATIVES = 4;
/** A rival that explains less than this share of what the answer does is not worth a mention. */
const RIVAL_SHARE = 0.5;
/** If the noise proves this much weaker than it first seemed, the answer is polished again. */
const RESCALE_BELOW = 0.5;

/** A report of time, band and strength alone. */
export function unknownReport(capture: Capture, box: FoundBox, significance = 0): PulseReport {
  const { sampleRateHz, centerHz, samples } = capture;
  const length = Math.max(1, box.end - box.first);
  const { energy } = sampleCount(samples) > 0 ? energyInBox(samples, box, box.noisePower) : { energy: 0 };
  const sigma = Math.max(1, length / Math.max(2, box.score)) / sampleRateHz;
  return {
    start: box.first / sampleRateHz,
    pw: length / sampleRateHz,
    startSigma: sigma,
    pwSigma: Math.SQRT2 * sigma,
    snr: powerToDb(Math.max(1, energy / box.noisePower || 0) / length),
    significance,
    text: null,
    parts: [],
    band: [centerHz + box.low * sampleRateHz, centerHz + box.high * sampleRateHz],
    explained: 0,
    alternatives: [],
  };
}

/** What two fits share if they are the same sentence, but for its real values. */
function formOf({ candidate }: Fit): string {
  const forms = candidate.parts.map((part) => {
    const isSaid = realParameters(part.type).map((name) => [name, part[name] !== 0]);
    return { ...part, ...Object.fromEntries(isSaid), cf: 0 };
  });
  return JSON.stringify(forms, (_, value) => (value?.type ? Object.entries(value).sort() : value));
}

function distinct(fits: readonly Fit[]): Fit[] {
  const byForm = new Map<string, Fit>();
  for (const fit of fits) if (!byForm.has(formOf(fit))) byForm.set(formOf(fit), fit);
  return [...byForm.values()];
}

/** Twins that no search tries, since they could never be the simpler sentence. */
function untriedTwins(pulse: Pulse): Pulse[] {
  const [part] = pulse.parts;
  if (pulse.parts.length > 1) return [];
  const oneSegment = (['T1', 'T2'] as const).map((type) => ({ ...part, type, seg_num: 1, phasestate_num: 2 }));
  if (part.type === 'CW') return oneSegment.map((twin) => ({ ...pulse, parts: [twin] }));
  const mirrored = { ...pulse, parts: [{ ...part, sweep: opposite(part.sweep) }] };
  return modulationOf(part.type).mirror === 'new' && areTwins(pulse, mirrored) ? [mirrored] : [];
}

function alternativesOf(
  view: View,
  contest: Contest,
  ranked: readonly Fit[],
  answer: Measured | undefined,
  total: number,
) {
  const { price } = contest;
  const { noise } = contest.leftoverOf(ranked[0]);
  const odds = ranked.map((fit) => Math.exp((worthOf(fit, price) - worthOf(ranked[0], price)) / price));
  const allOdds = odds.reduce((a, b) => a + b);
  const entryOf = (pulse: Pulse, rank: number, twin: boolean): Alternative => ({
    text: printPulse(pulse),
    explained: Math.min(1, ranked[rank].energy / total),
    probability: odds[rank] / allOdds,
    twin,
  });
  const rivals = [...ranked.keys()]
    .filter((rank) => (rank > 0 || !answer) && ranked[rank].energy > RIVAL_SHARE * ranked[0].energy)
    .slice(0, MOST_ALTERNATIVES)
    .map((rank) => {
      const pulse = measure(
        view,
        ranked[rank],
        price + Math.max(0, ranked[0].energy - ranked[rank].energy) / FAULT_FREEDOM,
        Infinity,
      );
      const isClose = Math.abs(ranked[rank].energy - ranked[0].energy) < 0.002 * ranked[0].energy + 3 * noise;
      const twin = answer && isClose ? restate(answer, pulse) : undefined;
      // A twin that can keep the answer's own values is printed with them.
      const hasSameValues = twin && answer && twin.parts[0].cf === answer.parts[0].cf && areTwins(twin, answer);
      return entryOf(hasSameValues ? twin : pulse, rank, twin !== undefined);
    });
  const twins = answer ? untriedTwins(answer).map((twin) => ({ ...entryOf(twin, 0, true), probability: 0 })) : [];
  return [...rivals, ...twins.filter(({ text }) => !rivals.some((rival) => rival.text === text))];
}

/** The fit again, on samples scaled to the noise that it leaves. Only its edges' deviations depend on that scale. */
function repolished(samples: Float32Array, fit: Fit, noise: number): Fit {
  const scale = Math.min(1 / noise, MOST_ENERGY / fit.energy);
  const reach = 4 * Math.max(fit.edges.startSigma, fit.edges.endSigma);
  const again = refine(
    samples.map((value) => value * Math.sqrt(scale)),
    fit.candidate,
    reach,
    fit.loose,
  );
  const energy = again.energy / scale;
  return energy >= fit.energy - noise ? { ...again, energy, ripple: again.ripple / scale } : fit;
}

function leastShareFor(fit: Fit): number {
  const { candidate, energy, ripple } = fit;
  const { low, high } = boxOfPulse(candidate, 0, UNIT_RECEIVER);
  const ifNarrow = LEAST_SHARE + FEW_CYCLES.share * Math.exp((-(high - low) * candidate.pw) / FEW_CYCLES.cycles);
  const ifFree = isWritten(fit) || candidate.parts.length > 1 ? LEAST_SHARE_IF_FREE : 0;
  return Math.min(MOST_ASKED, Math.max(ifNarrow + (RIPPLE_DOUBT * ripple) / (energy + ripple), ifFree));
}

export function verdictOf(view: View, contest: Contest, box: FoundBox): PulseReport {
  const ranked = distinct(contest.ranked());
  const [best] = ranked;
  if (!best) return unknownReport(view.capture, box);
  const { noise, energy: left, sigma } = contest.leftoverOf(best);
  const total = best.energy + Math.max(left, best.ripple, 0);
  const significance = (best.energy + best.ripple) / noise - best.cost;
  const allowed = best.energy + best.ripple;
  const surelyLeft = Math.max(0, left - best.ripple - (significance > SURE_NATS ? 2 * sigma : 0));
  const isChance =
    significance < (best.cost === 0 ? CHANCE_NATS.tone : CHANCE_NATS.other) + 2 * Math.log(sampleCount(view.samples));
  if (isChance || allowed < leastShareFor(best) * (allowed + surelyLeft)) {
    const alternatives = isChance ? [] : alternativesOf(view, contest, ranked, undefined, total);
    return { ...unknownReport(view.capture, box, Math.max(0, significance)), alternatives };
  }

  const fit = noise < RESCALE_BELOW ? repolished(view.samples, best, noise) : best;
  const answer = measure(view, fit, contest.price, noise);
  return {
    start: answer.startS,
    pw: answer.pw,
    startSigma: answer.startSigma,
    pwSigma: answer.pwSigma,
    snr: powerToDb(((allowed + surelyLeft) / best.candidate.pw / noise) * view.rate),
    significance,
    text: printPulse(answer),
    parts: answer.parts,
    band: bandOf(answer),
    explained: best.energy / total,
    alternatives: alternativesOf(view, contest, ranked, answer, total),
  };
}
