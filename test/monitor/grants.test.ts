import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distanceM } from '../../src/monitor/geography.js';
import { availabilityOf } from '../../src/monitor/manager/evidence.js';
import { CHANNEL, HERE, north, openNetwork, report } from './network.js';

async function watched(options?) {
  const network = await openNetwork(options);
  const [sensor, user] = [await network.add('sensor'), await network.add('user')];
  await sensor.sendReports([report()]);
  const ask = (changes = {}) => user.requestGrant({ ...HERE, ...CHANNEL, ...changes });
  return { ...network, sensor, user, ask };
}
const DENIED_UNWATCHED = { state: 'denied', reason: 'no-coverage', transmitForS: 0 };

test('a grant needs a fresh report that covers the place and the whole channel', async () => {
  const { ask, clock, add } = await watched();
  expect(await ask(north(4.9))).toMatchObject({ state: 'granted', reason: null });
  expect(await ask(north(5.1))).toMatchObject(DENIED_UNWATCHED);
  expect(await ask({ highHz: 3571e6 })).toMatchObject(DENIED_UNWATCHED);
  await (await add('sensor')).sendReports([report({ lowHz: 3570e6, highHz: 3590e6 })]);
  expect(await ask({ highHz: 3571e6 })).toMatchObject({ state: 'granted' });
  clock.skip(10.1);
  expect(await ask()).toMatchObject(DENIED_UNWATCHED);
});

test('old, silent and undatable reports vouch for nothing', async () => {
  const { ask, clock, sensor } = await watched();
  clock.skip(60);
  const now = Date.now();
  await sensor.sendReports([
    report({ endedAt: now - 11_000 }),
    report({ powerDb: null }),
    report({ endedAt: now + 1e6 }),
  ]);
  expect(await ask()).toMatchObject(DENIED_UNWATCHED);
});

test('a lease lasts no longer than its coverage, and ends with it', async () => {
  const { ask, clock, user, sensor } = await watched();
  const { id, transmitForS } = await ask();
  expect(transmitForS).toBeLessThanOrEqual(10);
  expect(transmitForS).toBeGreaterThan(8);
  clock.skip(11);
  expect(await user.grant(id)).toMatchObject({ state: 'revoked', reason: 'no-coverage', transmitForS: 0 });
  await sensor.sendReports([report()]);
  expect((await user.grant(id)).state).toBe('revoked');
});

test('a detection revokes what it affects and closes the channel for the set time', async () => {
  const { ask, clock, user, sensor, add } = await watched({ policy: { closedS: 60, marginM: 1000 } });
  const quiet = await add('sensor', { rangeM: 20_000 });
  const hearQuiet = () => quiet.sendReports([report({ highHz: 3600e6 })]);
  await hearQuiet();
  const leases = [
    await ask(),
    await ask(north(5.9)),
    await ask({ lowHz: 3569e6, highHz: 3580e6 }),
    await ask(north(6.1)),
    await ask({ lowHz: 3570e6, highHz: 3580e6 }),
  ];
  await sensor.sendReports([report({ radar: true })]);
  const reasons = await Promise.all(leases.map(async ({ id }) => (await user.grant(id)).reason));
  expect(reasons).toEqual(['radar', 'radar', 'radar', null, null]);
  clock.skip(58);
  await hearQuiet();
  expect(await ask()).toMatchObject({ state: 'denied', reason: 'radar' });
  clock.skip(3);
  expect(await ask()).toMatchObject({ state: 'granted' });
});

test('a late detection still revokes, and a repeated one closes nothing anew', async () => {
  const { ask, clock, user, sensor } = await watched({ policy: { closedS: 2 } });
  const { id } = await ask();
  clock.skip(5);
  const late = report({ radar: true, endedAt: Date.now() - 4000 });
  expect(await sensor.sendReports([late])).toMatchObject({ stored: 1, repeated: 0 });
  expect((await user.grant(id)).reason).toBe('radar');
  expect(await sensor.sendReports([{ ...late, endedAt: Date.now() }])).toMatchObject({ stored: 0, repeated: 1 });
  expect((await ask()).state).toBe('granted');
});

test('grants expire, are released or revoked by hand, and are private to their user', async () => {
  const { ask, clock, user, admin, add } = await watched();
  const [brief, released, revoked, orphaned] = [await ask({ durationS: 1 }), await ask(), await ask(), await ask()];
  const other = await add('user');
  await expect(other.withdrawGrant(released.id)).rejects.toMatchObject({ status: 404 });
  expect(await other.grants()).toEqual([]);
  clock.skip(2);
  expect((await user.grant(brief.id)).state).toBe('expired');
  expect((await user.withdrawGrant(released.id)).state).toBe('released');
  expect(await admin.withdrawGrant(revoked.id)).toMatchObject({ state: 'revoked', reason: 'operator' });
  await admin.removeAccount(user.accountId);
  expect((await admin.grant(orphaned.id)).state).toBe('revoked');
});

test('the map shows status and power over place, now and in the past', async () => {
  const { get, add, sensor, clock } = await watched();
  await (await add('sensor', north(20))).sendReports([report({ powerDb: -70 })]);
  const before = clock.now;
  clock.skip(3);
  await sensor.sendReports([report({ radar: true })]);
  const middleColumn = async (query) => {
    const { cells } = await get(`/v1/map?lowHz=3550e6&highHz=3570e6&size=16${query}`);
    return [3, 8, 13].map((row) => cells[row][cells[row].length >> 1]);
  };
  const unwatched = { status: 'unwatched', powerDb: null };
  const far = { status: 'clear', powerDb: -70 };
  expect(await middleColumn('')).toEqual([far, unwatched, { status: 'closed', powerDb: -40 }]);
  expect(await middleColumn(`&at=${before}`)).toEqual([far, unwatched, { status: 'clear', powerDb: -40 }]);
  const [channel] = (await get('/v1/timeline?spanS=60&slots=60')).channels;
  expect(channel.slots.at(-1)).toMatchObject({ radar: true, powerDb: -40 });
  expect(channel.slots[0].radar).toBe(false);
  expect(channel.closures).toHaveLength(1);
});

test('a channel is clear exactly when each part of it is watched', () => {
  const band = fc
    .tuple(fc.nat(12), fc.integer({ min: 1, max: 6 }))
    .map(([lowHz, width]) => ({ lowHz, highHz: lowHz + width }));
  fc.assert(
    fc.property(fc.array(band), band, (bands, wanted) => {
      const watches = bands.map((one) => ({ ...one, ...HERE, rangeM: 1, endsAt: 1 }));
      const parts = Array.from({ length: wanted.highHz - wanted.lowHz }, (_, step) => wanted.lowHz + step + 0.5);
      const isWatched = parts.every((hz) => bands.some(({ lowHz, highHz }) => lowHz < hz && hz < highHz));
      expect(availabilityOf({ watches, closures: [] }, { ...HERE, ...wanted }).status).toBe(
        isWatched ? 'clear' : 'unwatched',
      );
    }),
  );
});

test('distances hold across the date line', () => {
  expect(distanceM({ latitude: 0, longitude: 179.5 }, { latitude: 0, longitude: -179.5 })).toBeCloseTo(111_195, -1);
  expect(distanceM({ latitude: 60, longitude: 0 }, { latitude: 60, longitude: 0.1 })).toBeCloseTo(5560, -1);
});
