import type { Proposer } from '../model/proposer.js';

/** In place of a model's folder: use no network, and let the fit search blindly. */
export const NO_MODEL = 'none';

/** Loads the network when it is first asked, so that a recording with no pulses never pays for it. */
export function lazyProposer(model?: string): Proposer | null {
  if (model === NO_MODEL) return null;
  let loaded: Promise<Proposer> | undefined;
  return {
    async propose(capture, box) {
      loaded ??= import('../model/proposer.js').then(({ loadProposer }) => loadProposer(model));
      return (await loaded).propose(capture, box);
    },
  };
}
