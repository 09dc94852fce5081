import { workerData } from 'piscina';
import { createScorer, type Scored, type Task } from './scorer.js';

let scorer: ReturnType<typeof createScorer> | undefined;

export default async function score(tasks: readonly Task[]): Promise<Scored[]> {
  scorer ??= createScorer(workerData);
  return (await scorer)(tasks);
}
