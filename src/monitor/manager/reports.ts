/** Taking sensors' reports. A report, the closure that it causes and the revocations are one transaction. */
import type { Disc } from '../geography.js';
import type { Account, Channel, Report, ReportBatch, Sensor } from '../protocol.js';
import type { Closure } from './evidence.js';
import { revokeWithin } from './grants.js';
import type { Store } from './store.js';

/** Closes the channel around a sensor, by lengthening the closure that is in force where there is one. */
function closeChannel(
  store: Store,
  sensor: string,
  site: Disc,
  { lowHz, highHz }: Channel,
  detectedAt: number,
): Closure {
  const { database, policy } = store;
  const closure = {
    sensor,
    ...site,
    rangeM: site.rangeM + policy.marginM,
    lowHz,
    highHz,
    startsAt: detectedAt,
    endsAt: detectedAt + Math.ceil(1000 * policy.closedS),
  };
  const lengthened = database.run(
    `UPDATE closures SET startsAt = min(startsAt, :startsAt), endsAt = max(endsAt, :endsAt)
     WHERE endsAt >= :startsAt AND startsAt <= :endsAt AND sensor = :sensor AND lowHz = :lowHz AND highHz = :highHz
       AND latitude = :latitude AND longitude = :longitude AND rangeM = :rangeM`,
    closure,
  );
  if (lengthened === 0) {
    database.run(
      'INSERT INTO closures VALUES (:sensor, :latitude, :longitude, :rangeM, :lowHz, :highHz, :startsAt, :endsAt)',
      closure,
    );
  }
  return closure;
}

function digest({ database, now }: Store, sensor: string, report: Report, vouches: boolean): void {
  const { lowHz, highHz, endedAt, powerDb, radar } = report;
  database.run(
    `INSERT INTO seconds VALUES (:startsAt, :lowHz, :highHz, :radar, :powerDb) ON CONFLICT DO UPDATE
     SET radar = max(radar, :radar), powerDb = coalesce(max(powerDb, :powerDb), powerDb, :powerDb)`,
    { startsAt: 1000 * Math.floor(endedAt / 1000), lowHz, highHz, radar: Number(radar), powerDb },
  );
  if (!vouches) return;
  database.run(
    `INSERT INTO watches VALUES (:sensor, :lowHz, :highHz, :endedAt, :powerDb) ON CONFLICT DO UPDATE
     SET endedAt = :endedAt, powerDb = :powerDb WHERE endedAt <= :endedAt OR endedAt > :now`,
    { sensor, lowHz, highHz, endedAt, powerDb, now: now() },
  );
}

/** Stores the reports that are new, and returns how many were. */
export function takeReports(store: Store, sensor: Account, { sentAt, reports }: ReportBatch): number {
  const { database } = store;
  const now = store.now();
  // Only a report's age by the sensor's own clock is used, so the two clocks need not agree.
  const onOurClock = (time: number): number => now - Math.max(0, sentAt - time);
  return database.transaction(() => {
    let stored = 0;
    const lastClosures = new Map<string, Closure>();
    for (const report of reports.toSorted((first, second) => first.endedAt - second.endedAt)) {
      const endedAt = onOurClock(report.endedAt);
      // A silent radio has watched nothing, and a report from before its clock was set back is of unknown age.
      const vouches = report.powerDb !== null && report.endedAt <= sentAt;
      const isNew = database.run(
        `INSERT INTO reports VALUES (:sensor, :id, :startedAt, :endedAt, :now, :lowHz, :highHz, :chunks, :detections,
           :radar, :powerDb, :model, :vouches) ON CONFLICT (sensor, id) DO NOTHING`,
        {
          ...report,
          sensor: sensor.id,
          startedAt: onOurClock(report.startedAt),
          endedAt,
          now,
          radar: Number(report.radar),
          vouches: Number(vouches),
        },
      );
      stored += isNew;
      if (isNew) digest(store, sensor.id, { ...report, endedAt }, vouches);
      if (!isNew || !report.radar || !sensor.site) continue;
      lastClosures.set(
        `${report.lowHz} ${report.highHz}`,
        closeChannel(store, sensor.id, sensor.site, report, endedAt),
      );
    }
    for (const closure of lastClosures.values()) revokeWithin(store, closure);
    database.run('UPDATE accounts SET reports = reports + :stored WHERE id = :id', { id: sensor.id, stored });
    return stored;
  });
}

/** Each sensor, with its last report up to a moment. */
export function listSensors({ database }: Store, at: number): Sensor[] {
  const rows = database.all<Omit<Sensor, 'latest'> & { latest: string | null }>(
    `SELECT id, name, latitude, longitude, rangeM, reports,
       (SELECT json_object('endedAt', endedAt, 'lowHz', lowHz, 'highHz', highHz, 'powerDb', powerDb, 'model', model)
        FROM reports WHERE sensor = accounts.id AND endedAt <= :at ORDER BY endedAt DESC LIMIT 1) AS latest
     FROM accounts WHERE role = 'sensor' AND tokenHash IS NOT NULL ORDER BY name`,
    { at },
  );
  return rows.map((row) => ({ ...row, latest: row.latest === null ? null : JSON.parse(row.latest) }));
}
