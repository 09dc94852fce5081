/**
 * An SQLite file whose commits survive a crash or a power cut. Its locks are the operating system's, so they end with
 * the process that held them.
 */
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'libsql';
import { InputError } from '../compiler/errors.js';

type Parameters = Readonly<Record<string, string | number | Buffer | null>>;

export interface Schema {
  /** What the file is, for messages. */
  readonly name: string;
  /** SQLite's `application_id`, which tells our files from each other and from anyone else's. */
  readonly applicationId: number;
  /** Script n takes a file from format version n to n + 1. A released script never changes. */
  readonly migrations: readonly string[];
}

const BUSY_TIMEOUT_MS = 5000;

export class Database {
  private readonly sqlite: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string, schema: Schema) {
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.sqlite = new Sqlite(path);
      this.sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON`);
      this.transaction(() => this.migrate(schema));
      this.sqlite.exec('PRAGMA journal_mode = WAL');
    } catch (error) {
      throw new InputError(`cannot open ${path} as ${schema.name}: ${(error as Error).message}`);
    }
  }

  all<Row>(sql: string, parameters: Parameters = {}): Row[] {
    return this.prepare(sql).all(parameters) as Row[];
  }

  first<Row>(sql: string, parameters: Parameters = {}): Row | undefined {
    return this.all<Row>(sql, parameters)[0];
  }

  /** Returns how many rows changed. */
  run(sql: string, parameters: Parameters = {}): number {
    return this.prepare(sql).run(parameters).changes;
  }

  /** All of `work` is on the disk when this returns, or none of it if it throws. An inner call joins the outer one. */
  transaction<Result>(work: () => Result): Result {
    if (this.sqlite.inTransaction) return work();
    this.sqlite.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.sqlite.exec('COMMIT');
      return result;
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
    }
  }

  close(): void {
    this.sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    this.statements.clear();
    this.sqlite.close();
  }

  private prepare(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private migrate({ applicationId, migrations }: Schema): void {
    const [{ owner, version, tables }] = this.all<{ owner: number; version: number; tables: number }>(
      `SELECT application_id AS owner, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    );
    if (tables > 0 && owner !== applicationId) throw new Error('it holds something else');
    if (version > migrations.length) {
      throw new Error(
        `its format is version ${version}, and this release reads up to ${migrations.length}; upgrade sig2text`,
      );
    }
    if (version === migrations.length) return;
    for (const script of migrations.slice(version)) this.sqlite.exec(script);
    this.sqlite.exec(`PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${migrations.length}`);
  }
}
