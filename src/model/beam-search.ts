/** Beam search under the automaton's mask, for the N best sentences that differ in more than their real values. */
import type { Automaton, State } from '../compiler/backward/automaton.js';
import { firstLevel, START, vocabularySize } from '../compiler/backward/vocabulary.js';

/** Gives each beam's log-probabilities, one row of the vocabulary after another. Beam i extends the last step's `parents[i]`. */
export type DecoderStep = (tokens: Int32Array, cues: Int32Array, parents: Int32Array) => Promise<Float32Array>;

export interface Decoded {
  /** The whole sentence, forced tokens too. Levels are fractional. */
  readonly ids: readonly number[];
  /** Of its words and whole numbers. Real values cost nothing, or a type with more of them would always lose. */
  readonly logProbability: number;
}

interface Beam extends Decoded {
  readonly state: State;
  readonly token: number;
  readonly cue: number;
  readonly parent: number;
  /** The words chosen so far, which tell the modulations and their sweeps. */
  readonly kind: string;
}

interface Extension {
  readonly parent: number;
  readonly token: number;
  readonly id: number;
  readonly kind: string;
  readonly logProbability: number;
}

/** A beam this far behind the best is dropped: it has one chance in 20,000. */
const GIVE_UP = 10;
/** Each better beam of the same kind counts this much against another, so that code variants leave room for rival types. */
const SAME_KIND_PENALTY = 2.5;
/** A level is refined to the mean over this many to each side of the peak. */
const PEAK_REACH = 3;

function peakLevel(row: Float32Array, choices: Int32Array): { token: number; id: number } {
  let peak = 0;
  for (let index = 1; index < choices.length; index++) if (row[choices[index]] > row[choices[peak]]) peak = index;
  let mass = 0;
  let moment = 0;
  for (const token of choices.subarray(Math.max(0, peak - PEAK_REACH), peak + PEAK_REACH + 1)) {
    const weight = Math.exp(row[token] - row[choices[peak]]);
    mass += weight;
    moment += weight * token;
  }
  return { token: choices[peak], id: moment / mass };
}

function extensionsOf({ vocabulary }: Automaton, beam: Beam, parent: number, row: Float32Array): Extension[] {
  const { choices } = beam.state;
  const { kind, logProbability } = beam;
  if (choices[0] >= firstLevel(vocabulary)) return [{ parent, ...peakLevel(row, choices), kind, logProbability }];
  let best = -Infinity;
  for (const token of choices) best = Math.max(best, row[token]);
  const extensions: Extension[] = [];
  for (const token of choices) {
    if (row[token] < best - GIVE_UP) continue;
    const isWord = token < vocabulary.words.length;
    // The mask's probabilities are not renormalised: a beam that the network would rather take outside it has lost.
    extensions.push({
      parent,
      token,
      id: token,
      kind: isWord ? `${kind} ${token}` : kind,
      logProbability: logProbability + row[token],
    });
  }
  return extensions;
}

function mostPromising<Entry extends Pick<Beam, 'kind' | 'logProbability'>>(
  entries: Entry[],
  count: number,
  floor: number,
): Entry[] {
  const ranks = new Map<string, number>();
  return entries
    .filter((entry) => entry.logProbability >= floor)
    .sort((a, b) => b.logProbability - a.logProbability)
    .map((entry) => {
      const rank = ranks.get(entry.kind) ?? 0;
      ranks.set(entry.kind, rank + 1);
      return { entry, merit: entry.logProbability - SAME_KIND_PENALTY * rank };
    })
    .sort((a, b) => b.merit - a.merit)
    .slice(0, count)
    .map(({ entry }) => entry);
}

/** At most `width` sentences, likeliest first. One that has not ended after `maxSteps` is left out. */
export async function beamSearch(
  automaton: Automaton,
  step: DecoderStep,
  width: number,
  maxSteps: number,
): Promise<Decoded[]> {
  const { state, forced } = automaton.start;
  let beams: Beam[] = [
    { ids: forced, logProbability: 0, state, token: START, cue: forced.at(-1) ?? START, parent: 0, kind: '' },
  ];
  const finished: Beam[] = [];
  const size = vocabularySize(automaton.vocabulary);

  for (let count = 0; count < maxSteps && beams.length > 0; count++) {
    const column = (key: 'token' | 'cue' | 'parent'): Int32Array => new Int32Array(beams.map((beam) => beam[key]));
    const rows = await step(column('token'), column('cue'), column('parent'));
    const extensions = beams.flatMap((beam, index) =>
      extensionsOf(automaton, beam, index, rows.subarray(index * size)),
    );
    const best = [...extensions, ...finished].reduce((most, entry) => Math.max(most, entry.logProbability), -Infinity);
    const extended = mostPromising(extensions, width, best - GIVE_UP).map(
      ({ parent, token, id, kind, logProbability }): Beam => {
        const move = beams[parent].state.advance(token);
        const ids = [...beams[parent].ids, id, ...move.forced];
        return { ids, logProbability, state: move.state, token, cue: move.forced.at(-1) ?? START, parent, kind };
      },
    );
    finished.push(...extended.filter((beam) => beam.state.choices.length === 0));
    beams = extended.filter((beam) => beam.state.choices.length > 0);
  }
  return mostPromising(finished, width, -Infinity).sort((a, b) => b.logProbability - a.logProbability);
}
