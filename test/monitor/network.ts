import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ManagerClient } from '../../src/monitor/client.js';
import { startManager } from '../../src/monitor/manager/manager.js';
import { CLI, scratchFolder } from '../run-cli.js';

export const HERE = { latitude: 50, longitude: 8 };
export const CHANNEL = { lowHz: 3550e6, highHz: 3570e6 };

/** A place so many kilometres north of HERE. */
export const north = (km) => ({ latitude: HERE.latitude + km / 111.195, longitude: HERE.longitude });

export function report(changes = {}) {
  const endedAt = changes.endedAt ?? Date.now();
  const counts = { chunks: 100, detections: changes.radar ? 9 : 0, radar: false, powerDb: -40, model: 0 };
  return { id: randomUUID(), startedAt: endedAt, endedAt, ...CHANNEL, ...counts, ...changes };
}

export function clientsOf(url, folder) {
  const adminToken = readFileSync(join(folder, 'admin.token'), 'utf8').trim();
  const admin = new ManagerClient(url, adminToken);
  let count = 0;
  const add = async (role, details = {}) => {
    const site = role === 'sensor' ? { ...HERE, rangeM: 5000 } : {};
    const { token } = await admin.addAccount({ role, name: `${role} ${++count}`, ...site, ...details });
    return Object.assign(new ManagerClient(url, token), { secret: token });
  };
  const call = (path, token = adminToken, init = {}) =>
    fetch(url + path, { ...init, headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' } });
  return { admin, adminToken, add, call, get: async (path, token) => (await call(path, token)).json() };
}

/** A manager in this process, on a free loopback port, whose clock moves only when it is told to. */
export async function openNetwork(options = {}) {
  const folder = options.folder ?? scratchFolder();
  const clock = { now: 1.8e12, skip: (seconds) => (clock.now += 1000 * seconds) };
  const manager = await startManager({ folder, port: 0, now: () => clock.now, ...options });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= manager.close());
  onTestFinished(close);
  return { ...clientsOf(manager.url, folder), url: manager.url, folder, clock, close };
}

/** A manager as a user starts it. */
export async function spawnManager(folder, port = 0, ...more) {
  const args = [CLI, 'monitor', 'manager', '--data', folder, '--port', String(port), ...more];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /listening on (\S+)/.exec(line)[1];
  return { url, port: Number(new URL(url).port), kill };
}
