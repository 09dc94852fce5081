import { workerData } from 'piscina';
import { runShardTask, type ShardResult, type ShardTask } from './shard-task.js';

export default (task: ShardTask): Promise<ShardResult> => runShardTask(workerData, task);
