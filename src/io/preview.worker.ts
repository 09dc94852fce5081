/** Answers an editor's questions on a thread of their own, which it can end if one takes too long. */
import { parentPort } from 'node:worker_threads';
import { previewAt, targetAt } from './preview.js';

const JOBS = { previewAt, targetAt };

export type Jobs = typeof JOBS;
export type Reply<Result> = { readonly result: Result } | { readonly problem: string };

parentPort?.on('message', async ({ job, request }: { job: keyof Jobs; request: Parameters<Jobs['previewAt']>[0] }) => {
  try {
    parentPort?.postMessage({ result: await JOBS[job](request) });
  } catch (error) {
    parentPort?.postMessage({ problem: (error as Error).message });
  }
});
