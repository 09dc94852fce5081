/** A trained baseline in the place of the Sig2text network, so that `parse` and `eval` treat the two alike. */
import { isValidPulse } from '../../compiler/validity.js';
import { graphPath } from '../folder.js';
import type { Proposer } from '../proposer.js';
import { openGraph } from '../runtime.js';
import { type HeadsDescription, inputsOf, partOf } from './heads.js';

const PROPOSALS = 5;

export async function loadHeadsProposer(folder: string, model: HeadsDescription): Promise<Proposer> {
  const graph = await openGraph(graphPath(folder, 'heads'));
  return {
    async propose(capture, box) {
      const { logProbabilities, values } = await graph.run(inputsOf(model, capture));
      // No head gives the timing, so it is the box's.
      const [startS, pw] = [box.first, box.end - box.first].map((samples) => samples / capture.sampleRateHz);
      return model.types
        .map((type, index) => ({
          pulse: { parts: [partOf(model, type, values, capture)], pw },
          startS,
          logProbability: logProbabilities[index],
        }))
        .filter(({ pulse }) => isValidPulse(pulse, capture.sampleRateHz))
        .sort((a, b) => b.logProbability - a.logProbability)
        .slice(0, PROPOSALS);
    },
  };
}
