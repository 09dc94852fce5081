import { workerData } from 'piscina';
import { lazyProposer } from './lazy-proposer.js';
import { type FoundPulse, type PlacedTask, runTask } from './parse.js';

const { model, modelOnly }: { model?: string; modelOnly?: boolean } = workerData;
const proposer = lazyProposer(model);

export default (task: PlacedTask): Promise<FoundPulse[]> => runTask(task, { proposer, modelOnly });
