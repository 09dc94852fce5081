import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/monitor/defaults.js';
import { openStore } from '../../src/monitor/manager/store.js';
import { Spool } from '../../src/monitor/sensor/spool.js';
import { Uplink } from '../../src/monitor/sensor/uplink.js';
import { scratchFolder } from '../run-cli.js';
import { CHANNEL, clientsOf, north, report, spawnManager } from './network.js';

const SENSORS = 200;
const ROUNDS = 6;
/** Each fourth sensor has a user beside it, and half of those hear a radar, in one round or another. */
const hasUser = (index) => index % 4 === 0;
const radarRound = (index) => (index % 8 === 0 ? 1 + ((index / 8) % (ROUNDS - 1)) : undefined);

test('200 sensors lose no report and no revocation when the manager is killed under them', async () => {
  const [folder, spools] = [scratchFolder(), scratchFolder()];
  const start = (port) => spawnManager(folder, port, '--fresh', '1h');
  let manager = await start(0);
  const { admin, add } = clientsOf(manager.url, folder);
  const user = await add('user');
  const [sent, acknowledged, grantIds, revokedAt] = [[], new Set(), new Map(), new Set()];
  let afterReceipt = () => {};
  const uplinks = [];
  for (let index = 0; index < SENSORS; index++) {
    const client = await add('sensor', north(20 * index));
    const onReceipt = (_, reports) => {
      for (const { id, radar } of reports) {
        acknowledged.add(id);
        if (radar) revokedAt.add(index);
      }
      afterReceipt();
    };
    uplinks.push(new Uplink(client, new Spool(spools, client.accountId), { onReceipt }));
  }
  const sendRound = (round) => {
    for (const [index, uplink] of uplinks.entries()) {
      sent.push(report({ radar: radarRound(index) === round }));
      uplink.send(sent.at(-1));
    }
  };
  const finish = async () =>
    expect(new Set(await Promise.all(uplinks.map((uplink) => uplink.finish(100))))).toEqual(new Set([0]));

  sendRound(0);
  await finish();
  for (let index = 0; index < SENSORS; index++) {
    if (hasUser(index)) grantIds.set(index, (await user.requestGrant({ ...north(20 * index), ...CHANNEL })).id);
  }

  // Twice, the manager is killed with a round's requests under way, and the next round finds it down.
  for (const round of [1, 3]) {
    const enough = acknowledged.size + SENSORS / 3;
    const killed = new Promise((resolve) => {
      afterReceipt = () => acknowledged.size >= enough && resolve(manager.kill());
    });
    sendRound(round);
    await killed;
    afterReceipt = () => {};
    sendRound(round + 1);
    await sleep(200);
    const [acknowledgedThen, revokedThen] = [[...acknowledged], [...revokedAt]];
    expect(acknowledgedThen.length).toBeLessThan(sent.length - SENSORS);
    expect(revokedThen.length).toBeGreaterThan(0);

    // Started on another port, it recovers by itself, and no sensor can make up for what it lost.
    const alone = await start(0);
    const revoked = (await clientsOf(alone.url, folder).admin.grants()).filter(({ reason }) => reason === 'radar');
    expect(revoked.map(({ id }) => id)).toEqual(
      expect.arrayContaining(revokedThen.map((index) => grantIds.get(index))),
    );
    await alone.kill();
    const stored = new Set(storedIds(folder));
    expect(acknowledgedThen.filter((id) => !stored.has(id))).toEqual([]);
    manager = await start(manager.port);
    await finish();
  }
  sendRound(ROUNDS - 1);
  await finish();

  expect(storedIds(folder).sort()).toEqual(sent.map(({ id }) => id).sort());
  expect(new Set((await admin.sensors()).map(({ reports }) => reports))).toEqual(new Set([ROUNDS]));
  const states = new Map((await user.grants()).map(({ id, state }) => [id, state]));
  for (const [index, id] of grantIds) expect(states.get(id)).toBe(radarRound(index) ? 'revoked' : 'granted');
  expect(await user.requestGrant({ ...north(0), ...CHANNEL })).toMatchObject({ state: 'denied', reason: 'radar' });
});

function storedIds(folder) {
  const { database } = openStore(folder, DEFAULT_POLICY);
  const ids = database.all('SELECT id FROM reports').map(({ id }) => id);
  database.close();
  return ids;
}
