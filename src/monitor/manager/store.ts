/** The manager's state. All of it is in the database, so a restart loses nothing. */
import { join } from 'node:path';
import { Database, type Schema } from '../database.js';
import type { Policy } from '../defaults.js';

export interface Store {
  readonly database: Database;
  readonly policy: Policy;
  /** Milliseconds since 1970. */
  now(): number;
}

const SCHEMA: Schema = {
  name: "a manager's database",
  applicationId: 0x5332544d, // "S2TM"
  migrations: [
    `CREATE TABLE accounts (
       id TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL,
       tokenHash TEXT UNIQUE, -- null once the account is removed
       latitude REAL, longitude REAL, rangeM REAL, reports INTEGER NOT NULL DEFAULT 0
     ) STRICT;
     CREATE UNIQUE INDEX accountNames ON accounts (name) WHERE tokenHash IS NOT NULL;

     CREATE TABLE reports (
       sensor TEXT NOT NULL REFERENCES accounts, id TEXT NOT NULL,
       startedAt INTEGER NOT NULL, endedAt INTEGER NOT NULL, receivedAt INTEGER NOT NULL,
       lowHz REAL NOT NULL, highHz REAL NOT NULL, chunks INTEGER NOT NULL, detections INTEGER NOT NULL,
       radar INTEGER NOT NULL, powerDb REAL, model INTEGER NOT NULL,
       vouches INTEGER NOT NULL, -- whether it counts as having watched the channel
       UNIQUE (sensor, id)
     ) STRICT;
     CREATE INDEX reportsByTime ON reports (endedAt);
     CREATE INDEX reportsBySensor ON reports (sensor, endedAt);

     -- Two digests of the reports, so that a decision or a timeline costs the same however many there are.
     CREATE TABLE watches (
       sensor TEXT REFERENCES accounts, lowHz REAL, highHz REAL, endedAt INTEGER NOT NULL, powerDb REAL NOT NULL,
       PRIMARY KEY (sensor, lowHz, highHz)
     ) STRICT;
     CREATE TABLE seconds (
       startsAt INTEGER, lowHz REAL, highHz REAL, radar INTEGER NOT NULL, powerDb REAL,
       PRIMARY KEY (startsAt, lowHz, highHz)
     ) STRICT;

     CREATE TABLE closures (
       sensor TEXT NOT NULL REFERENCES accounts, latitude REAL NOT NULL, longitude REAL NOT NULL, rangeM REAL NOT NULL,
       lowHz REAL NOT NULL, highHz REAL NOT NULL, startsAt INTEGER NOT NULL, endsAt INTEGER NOT NULL
     ) STRICT;
     CREATE INDEX closuresByEnd ON closures (endsAt);

     CREATE TABLE grants (
       id INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL REFERENCES accounts,
       latitude REAL NOT NULL, longitude REAL NOT NULL, lowHz REAL NOT NULL, highHz REAL NOT NULL,
       state TEXT NOT NULL, reason TEXT, requestedAt INTEGER NOT NULL, endsAt INTEGER NOT NULL
     ) STRICT;
     CREATE INDEX grantsByState ON grants (state, account);
     CREATE INDEX grantsByEnd ON grants (endsAt);

     CREATE TABLE models (
       version INTEGER PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL, note TEXT NOT NULL,
       publishedAt INTEGER NOT NULL, current INTEGER NOT NULL, bundle BLOB NOT NULL
     ) STRICT;`,
  ],
};

export function openStore(folder: string, policy: Policy, now: () => number = Date.now): Store {
  return { database: new Database(join(folder, 'manager.db'), SCHEMA), policy, now };
}

/** Each call deletes no more than this from a table, so that it never holds up a request for long. */
const MAX_ROWS_FORGOTTEN = 5000;

/** Deletes history that is older than the policy keeps. */
export function forgetOldHistory({ database, policy, now }: Store): void {
  const before = now() - 1000 * Math.max(policy.keepS, policy.freshS);
  const expired = {
    // A report that arrived late is kept for the full time, or a repeat of it would be counted again.
    reports: 'endedAt < :before AND receivedAt < :before',
    watches: 'endedAt < :before',
    seconds: 'startsAt < :before',
    closures: 'endsAt < :before',
    grants: "endsAt < :before AND state <> 'granted'",
  };
  for (const [table, condition] of Object.entries(expired)) {
    const rows = `SELECT rowid FROM ${table} WHERE ${condition} LIMIT ${MAX_ROWS_FORGOTTEN}`;
    database.run(`DELETE FROM ${table} WHERE rowid IN (${rows})`, { before });
  }
}
