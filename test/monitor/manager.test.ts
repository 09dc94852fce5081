import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/monitor/database.js';
import { DEFAULT_POLICY } from '../../src/monitor/defaults.js';
import { forgetOldHistory, openStore } from '../../src/monitor/manager/store.js';
import { bundleModel, sha256Of } from '../../src/monitor/model-bundle.js';
import { scratchFolder } from '../run-cli.js';
import { CHANNEL, HERE, openNetwork, report } from './network.js';

const post = (body) => ({ method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) });

test('every route in the OpenAPI description admits just the roles that it names', async () => {
  const { url, call, add } = await openNetwork();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { paths, components } = await (await fetch(`${url}/openapi.json`)).json();
  expect(components.schemas.Report.additionalProperties).toBe(false);
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { description }]) => [path.replace(/\{\w+\}/, '99'), method, description]),
  );
  expect(routes).toHaveLength(18);
  for (const role of ['admin', 'sensor', 'user', 'viewer']) {
    const { secret } = await add(role);
    for (const [path, method, description] of routes) {
      const { status } = await call(path, secret, { method });
      expect([path, method, role, status === 403]).toEqual([path, method, role, !description.includes(role)]);
      expect(status).toBeLessThan(500);
    }
  }
  for (const [path, method] of [...routes, ['/panels', 'get']])
    expect((await call(path, 'wrong', { method })).status).toBe(401);
});

test('tokens are stored only as hashes, and can be replaced', async () => {
  const { add, admin, folder, adminToken, close } = await openNetwork();
  const user = await add('user');
  for (const file of readdirSync(folder).filter((name) => name.startsWith('manager.db'))) {
    for (const token of [user.secret, adminToken])
      expect(readFileSync(join(folder, file)).includes(token.split('.')[1])).toBe(false);
  }
  expect(statSync(join(folder, 'admin.token')).mode & 0o077).toBe(0);
  await admin.renewToken(user.accountId);
  await expect(user.me()).rejects.toMatchObject({ status: 401 });
  await expect(admin.removeAccount(admin.accountId)).rejects.toThrow('last administrator');
  await expect(add('user', { name: 'admin' })).rejects.toThrow('already called');
  await close();
  const again = await openNetwork({ folder, resetAdminToken: true });
  expect((await again.call('/v1/me', adminToken)).status).toBe(401);
  expect((await again.admin.me()).role).toBe('admin');
});

test('bad, oversized and too frequent requests are refused by name', async () => {
  const { add, call, admin } = await openNetwork({ rateLimit: 1 });
  const { secret } = await add('sensor');
  const send = async (body) => {
    const response = await call('/v1/reports', secret, post(body));
    return `${response.status} ${(await response.json()).error}`;
  };
  const batch = (...reports) => ({ sentAt: Date.now(), reports });
  expect(await send('{')).toMatch(/^400 .*JSON/);
  expect(await send(batch(report(), report({ samples: [1] })))).toMatch(/^400 reports.1: .*samples/);
  expect(await send(batch(report({ lowHz: 4e9 })))).toBe('400 reports.0.highHz: must be above lowHz');
  expect(await send(batch(...Array.from({ length: 501 }, report)))).toMatch(/^400 reports: .*500/);
  expect(await send(' '.repeat(270_000))).toMatch(/^413 /);
  const stream = (text) =>
    call('/v1/reports', secret, { method: 'POST', body: new Blob([text]).stream(), duplex: 'half' });
  expect((await stream(JSON.stringify(batch()))).status).toBe(200);
  expect((await stream(' '.repeat(270_000))).status).toBe(413);
  expect((await admin.sensors())[0].reports).toBe(0);
  for (let count = 0; count < 12; count++) await call('/v1/me', 'wrong');
  expect((await call('/v1/me', 'wrong')).status).toBe(429);
  for (let count = 0; count < 10; count++) await call('/v1/me', secret);
  expect((await call('/v1/me', secret)).headers.get('Retry-After')).toMatch(/^\d+$/);
  expect((await call('/v1/availability?latitude=&longitude=8&lowHz=1&highHz=2')).status).toBe(400);
});

test('models are versioned, checked and can be rolled back', async () => {
  const { admin, add, call } = await openNetwork();
  const sensor = await add('sensor');
  const bundle = await bundleModel('detector');
  const altered = (changes) => Buffer.from(JSON.stringify({ ...JSON.parse(bundle), ...changes }));
  await expect(admin.publishModel(altered({ onnx: 'AAAA' }))).rejects.toThrow('does not run');
  await expect(admin.publishModel(altered({ version: 2 }))).rejects.toThrow('format version 2');
  await expect(admin.publishModel(altered({ frontEnd: 'later' }))).rejects.toThrow('later, is unknown');
  expect((await call(`/v1/models?sha256=${sha256Of(bundle)}`, undefined, post('{}'))).status).toBe(400);
  expect((await sensor.sendReports([])).model).toBeNull();
  const first = await admin.publishModel(bundle, 'first');
  expect(await admin.publishModel(bundle)).toMatchObject({ version: 2, current: true });
  await admin.useModel(1);
  await expect(admin.useModel(7)).rejects.toThrow('no model 7');
  expect((await sensor.sendReports([])).model).toEqual(first);
  expect((await sensor.downloadModel(first)).equals(bundle)).toBe(true);
  await expect(sensor.downloadModel({ ...first, sha256: '0'.repeat(64) })).rejects.toThrow('hash');
});

test('names stay text on the page', async () => {
  const { add, get } = await openNetwork();
  expect((await get('/panels')).map).toContain('No reports yet');
  await (await add('sensor', { name: '<i>"roof"' })).sendReports([report()]);
  await (await add('user', { name: "<b>o'neill" })).requestGrant({ ...HERE, ...CHANNEL });
  const { map, sensors, grants } = await get('/panels');
  expect(map + sensors + grants).not.toMatch(/<i>|<b>/);
  expect(map).toContain('&lt;i&gt;&quot;roof&quot;');
  expect(grants).toContain('&lt;b&gt;o&#39;neill');
});

test('old history is forgotten, but not a closure that is in force', async () => {
  const { add, folder, clock } = await openNetwork();
  await (await add('sensor')).sendReports([report({ radar: true })]);
  const store = openStore(folder, { ...DEFAULT_POLICY, keepS: 60 }, () => clock.now + 61_000);
  forgetOldHistory(store);
  expect(['reports', 'closures'].map((table) => store.database.all(`SELECT * FROM ${table}`).length)).toEqual([0, 1]);
});

test('a database is migrated, and one that is newer or foreign is refused untouched', () => {
  const path = join(scratchFolder(), 'a.db');
  const first = { name: 'a test', applicationId: 7, migrations: ['CREATE TABLE t (a); INSERT INTO t VALUES (1)'] };
  const second = { ...first, migrations: [...first.migrations, 'ALTER TABLE t ADD b DEFAULT 2'] };
  new Database(path, first).close();
  expect(() => new Database(path, { ...first, migrations: [...second.migrations, 'broken'] })).toThrow('syntax');
  expect(new Database(path, second).all('SELECT * FROM t')).toEqual([{ a: 1, b: 2 }]);
  expect(() => new Database(path, first)).toThrow('its format is version 2');
  expect(() => new Database(path, { ...second, applicationId: 8 })).toThrow('holds something else');
  writeFileSync(`${path}2`, 'some notes, which are not a database');
  expect(() => new Database(`${path}2`, first)).toThrow('not a database');
  expect(readFileSync(`${path}2`, 'utf8')).toMatch(/^some notes/);
});
