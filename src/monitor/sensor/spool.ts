/** A sensor's own storage: reports that the manager has not yet acknowledged, and the model that it last sent. */
import { join } from 'node:path';
import { Database, type Schema } from '../database.js';
import { MAX_REPORTS_PER_BATCH, Report } from '../protocol.js';

const SCHEMA: Schema = {
  name: "a sensor's spool",
  applicationId: 0x53325453, // "S2TS"
  migrations: [
    `CREATE TABLE reports (position INTEGER PRIMARY KEY AUTOINCREMENT, report TEXT NOT NULL) STRICT;
     CREATE TABLE model (only INTEGER PRIMARY KEY CHECK (only = 1), version INTEGER NOT NULL, bundle BLOB NOT NULL) STRICT;`,
  ],
};

export interface Batch {
  readonly reports: readonly Report[];
  /** Forgets the reports, once the manager has them. */
  acknowledge(): void;
}

export class Spool {
  readonly path: string;
  private readonly database: Database;

  /** Each sensor has its own file, so that several can share a folder. */
  constructor(folder: string, accountId: string) {
    this.path = join(folder, `${accountId}.db`);
    this.database = new Database(this.path, SCHEMA);
  }

  /** A report that the manager would refuse would block all later ones, so it is checked here first. */
  add(report: Report): void {
    this.database.run('INSERT INTO reports (report) VALUES (:report)', {
      report: JSON.stringify(Report.parse(report)),
    });
  }

  /** Oldest first, so that the manager never hears "clear" before an earlier "radar". */
  oldest(): Batch {
    const rows = this.database.all<{ position: number; report: string }>(
      `SELECT * FROM reports ORDER BY position LIMIT ${MAX_REPORTS_PER_BATCH}`,
    );
    const last = rows.at(-1)?.position ?? 0;
    return {
      reports: rows.map(({ report }) => JSON.parse(report)),
      acknowledge: () => this.database.run('DELETE FROM reports WHERE position <= :last', { last }),
    };
  }

  count(): number {
    return this.database.all<{ count: number }>('SELECT count(*) AS count FROM reports')[0].count;
  }

  keepModel(version: number, bundle: Buffer): void {
    this.database.run('REPLACE INTO model VALUES (1, :version, :bundle)', { version, bundle });
  }

  keptModel(): { version: number; bundle: Buffer } | undefined {
    const row = this.database.first<{ version: number; bundle: ArrayBuffer }>('SELECT version, bundle FROM model');
    return row && { version: row.version, bundle: Buffer.from(row.bundle) };
  }

  close(): void {
    this.database.close();
  }
}
