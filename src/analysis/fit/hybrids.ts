/** The searches for pulses of two parts, by form. */
import type { HybridTag } from '../../../grammar/catalogue.js';
import { hybridTagOf, slotCount } from '../../compiler/pulse.js';
import { type Candidate, isHopped, isRoundedChirp, type Scope } from './candidate.js';
import { searchChirpedCodes, searchChirpedOnce, searchChirpedRepeats } from './chirp-products.js';
import { searchChirps } from './chirp-search.js';
import { searchChirpedHops, searchRoundedHops } from './chirped-hops.js';
import { searchCodedHops, USUAL_HOP_COUNTS } from './coded-hops.js';
import type { Contest } from './contest.js';
import { lockGuess } from './families.js';
import type { Fit } from './refine.js';
import { searchSequence } from './sequences.js';
import { bestChirp, type Stage } from './stages.js';

/** Sequences of up to this many parts are tried. */
const LONGEST_SEQUENCE = 4;
/** Below this energy, some code and timing would match any phases of the hops. */
const TELLING_PHASES = 1200;
/** Below this energy no hybrid search can lock without a guess. */
const FAINTEST_ENERGY = 350;

/** Each search is run at most once, whether a guess asks for it or its turn comes. */
export class HybridSearches {
  private readonly done = new Set<string>();

  constructor(
    private readonly contest: Contest,
    private readonly scope: Scope,
  ) {}

  private once(name: string, search: () => Fit[]): Stage {
    return () => {
      if (this.done.has(name)) return [];
      this.done.add(name);
      return search();
    };
  }

  private sequence(count: number): Stage {
    return this.once(`sequence ${count}`, () => searchSequence(this.contest.samples, this.scope, count));
  }

  private codedHops(counts: readonly number[]): Stage {
    return this.once(`coded hops ${counts}`, () => searchCodedHops(this.contest.samples, this.scope, counts));
  }

  private byName() {
    const { contest, scope } = this;
    const { samples } = contest;
    const chirpedOnce = (): Fit[] => {
      if (!bestChirp(contest)) contest.add(searchChirps(samples, scope));
      const chirp = bestChirp(contest);
      return chirp ? searchChirpedOnce(samples, scope, chirp) : [];
    };
    return {
      chirpedCodes: this.once('chirped codes', () => searchChirpedCodes(samples, scope)),
      chirpedRepeats: this.once('chirped repeats', () => searchChirpedRepeats(samples, scope)),
      chirpedOnce: this.once('chirped once', chirpedOnce),
      chirpedHops: this.once('chirped hops', () => searchChirpedHops(samples, scope)),
      roundedHops: this.once('rounded hops', () => searchRoundedHops(samples, scope)),
    };
  }

  /** The search for a guess's form. A form without a search of its own is fitted from the guess's values. */
  near(guess: Candidate): Stage[] {
    const searches = this.byName();
    const rounded = guess.parts.find(isRoundedChirp);
    const hops = guess.parts.filter(isHopped).map(slotCount);
    const byTag: Record<HybridTag, Stage> = {
      'FM-FM': this.sequence(2),
      'PM-PM': this.sequence(2),
      'FM-PM': rounded ? searches[rounded.seg_num === 1 ? 'chirpedOnce' : 'chirpedRepeats'] : searches.chirpedCodes,
      'FM-FC': searches.chirpedHops,
      'PM-FC': rounded ? searches.roundedHops : this.codedHops(hops),
    };
    const tag = hybridTagOf(guess.parts);
    const isUsual = guess.parts.every(({ type, T, alpha }) => T === undefined && alpha === undefined && type !== 'CW');
    const generic = (): Fit[] => lockGuess(this.contest.samples, guess, this.scope);
    return [...(tag ? [byTag[tag]] : []), ...(tag && isUsual ? [] : [generic])];
  }

  /** A hop code whose phase seems to restart may carry a phase code that steps with it. */
  behindRestarts(): Stage[] {
    const { leader } = this.contest;
    const [part, other] = leader?.candidate.parts ?? [];
    if (!leader?.loose || other || !isHopped(part) || leader.energy < TELLING_PHASES) return [];
    const timed = { ...this.scope, start: leader.edges.start, end: leader.edges.end };
    return [this.once('restarts', () => searchCodedHops(this.contest.samples, timed, [slotCount(part)]))];
  }

  /** A plain chirp that leaves energy outside its band may be two chirps, one of them rounded. */
  behindHarmonics(): Stage[] {
    return this.contest.leader?.candidate.parts[0].type === 'LFM' ? [this.byName().chirpedOnce] : [];
  }

  blind(): Stage[] {
    if (this.scope.energy < FAINTEST_ENERGY) return [];
    const { chirpedHops, chirpedCodes, chirpedRepeats, chirpedOnce, roundedHops } = this.byName();
    const longer = Array.from({ length: LONGEST_SEQUENCE - 2 }, (_, index) => this.sequence(index + 3));
    const codedHops = this.codedHops(USUAL_HOP_COUNTS);
    return [
      ...this.behindHarmonics(),
      chirpedHops,
      chirpedCodes,
      chirpedRepeats,
      this.sequence(2),
      codedHops,
      roundedHops,
      chirpedOnce,
      ...longer,
    ];
  }
}
