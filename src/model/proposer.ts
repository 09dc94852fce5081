/** The network's guesses at the pulse in a box of a capture. */
import { isCostas } from '../../grammar/codes.js';
import { Automaton } from '../compiler/backward/automaton.js';
import { pulseOf } from '../compiler/backward/sentence-tokens.js';
import type { Part } from '../compiler/pulse.js';
import { isValidPulse } from '../compiler/validity.js';
import type { Box } from '../dsp/find/box.js';
import type { Capture } from '../dsp/iq.js';
import { loadHeadsProposer } from './baselines/heads-proposer.js';
import { beamSearch } from './beam-search.js';
import { modelFolder, readRecord } from './folder.js';
import { pictureOf } from './front-end.js';
import { loadNetwork } from './network.js';
import type { PulseModel } from './presets.js';
import type { Proposal } from './proposal.js';

export interface Proposer {
  /** Likeliest first. There may be none, if every guess has chips shorter than a sample. */
  propose(capture: Capture, box: Box): Promise<Proposal[]>;
}

/** The part with its carrier in the sampled band, and under its more telling name. */
function tidied(part: Part, { centerHz, sampleRateHz }: Capture): Part {
  const cf = part.cf - sampleRateHz * Math.round((part.cf - centerHz) / sampleRateHz);
  return { ...part, cf, type: part.type === 'Step' && isCostas(part.Code ?? []) ? 'Costas' : part.type };
}

/** From a model folder, or the name of a shipped one. */
export async function loadProposer(model = 'default'): Promise<Proposer> {
  const folder = modelFolder(model);
  const record = await readRecord<PulseModel>(folder, ['sig2text', 'heads']);
  if (record.kind === 'heads') return loadHeadsProposer(folder, record);
  const network = await loadNetwork(folder);
  const { vocabulary, frontEnd, architecture } = network.record;
  const automaton = new Automaton(vocabulary);
  return {
    async propose(capture, box) {
      const { image, context, frame } = pictureOf(frontEnd, capture, box);
      const decoding = await network.encode(image, context);
      const sentences = await beamSearch(
        automaton,
        (...step) => decoding.step(...step),
        architecture.beams,
        architecture.steps,
      );
      const boxTiming = { at: box.first / capture.sampleRateHz, pw: (box.end - box.first) / capture.sampleRateHz };
      return sentences
        .map(({ ids, logProbability }) => {
          const { pulse, startS } = pulseOf(vocabulary, ids, frame, boxTiming);
          return {
            pulse: { ...pulse, parts: pulse.parts.map((part) => tidied(part, capture)) },
            startS,
            logProbability,
          };
        })
        .filter(({ pulse }) => isValidPulse(pulse, capture.sampleRateHz));
    },
  };
}
