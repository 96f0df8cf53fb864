import { statSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { SECOND, systemClock } from '../../clock.ts';
import { MannerlyError } from '../../errors.ts';
import { type Database, type Parameter, type Statement, type Steps, storable } from '../sql/database.ts';
import { migrationsFor, newerFormat } from '../sql/migrations.ts';
import { damaged, isBusy, storeError } from './errors.ts';
import { DROP_DELETED_WORDS, sqliteWords, WORD_INDEX } from './words.ts';

type Connection = InstanceType<typeof DatabaseSync>;
type Prepared = ReturnType<Connection['prepare']>;

interface Write {
  durable: boolean;
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** "mnly" */
const APPLICATION_ID = 0x6d6e6c79;
const LOCK_WAIT = 30 * SECOND;

const MOST_CHECKED = 32 * 1024 * 1024;

const MIGRATIONS = migrationsFor({
  serial: 'INTEGER PRIMARY KEY',
  integer: 'INTEGER',
  text: 'TEXT',
  bytes: 'BLOB',
  strict: 'STRICT',
  small: 'STRICT, WITHOUT ROWID',
  ofAnyLength: '',
  wordIndex: WORD_INDEX,
});

/** There is one writer at a time, so no row needs a lock. */
const inSqlite = (sql: string, columns: number): string =>
  sql
    .replaceAll('$', '?')
    .replace(/= ANY\((\?\d+)\)/g, 'IN (SELECT value FROM json_each($1))')
    .replace(/LIMIT (\?\d+)/, 'LIMIT CAST($1 AS INTEGER)')
    .replace(/\sFOR (?:UPDATE|KEY SHARE)(?: SKIP LOCKED)?/g, '')
    .replace('VALUES ...', `VALUES (${Array(columns).fill('?')})`);

const bound = (value: Parameter): string | number | null | Uint8Array =>
  typeof value === 'string'
    ? storable(value)
    : Array.isArray(value)
      ? JSON.stringify(value)
      : (value as number | null | Uint8Array);

/** The only file that knows the driver. */
export class SqliteDatabase implements Database {
  readonly clock = systemClock;
  readonly words = sqliteWords;
  readonly outage = undefined;
  readonly #connection: Connection;
  readonly #file: string;
  readonly #statements = new Map<string, Prepared>();
  #writes: Write[] = [];
  #durable = true;
  #hasWritten = false;
  #isChecked = false;

  private constructor(file: string) {
    this.#file = file;
    this.#connection = new DatabaseSync(file, { timeout: LOCK_WAIT });
  }

  /** A small file is read through before the first write, so that nothing is added to damage. With `willWrite`, that is now. */
  static async open(file: string, willWrite: boolean): Promise<SqliteDatabase> {
    let database: SqliteDatabase | undefined;
    try {
      database = new SqliteDatabase(file);
      if (willWrite) database.#checkIfSmall();
      await database.#prepare();
      return database;
    } catch (error) {
      await database?.close();
      throw storeError(error, file);
    }
  }

  async read<Result>(steps: Steps<Result>): Promise<Result> {
    try {
      return this.#through(steps);
    } catch (error) {
      throw storeError(error, this.#file);
    }
  }

  write<Result>(work: () => Steps<Result>, { durable = true } = {}): Promise<Result> {
    return this.#queue(() => this.#through(work()), durable);
  }

  async rewrite(): Promise<boolean> {
    this.#flush();
    try {
      this.#connection.exec(`${DROP_DELETED_WORDS}; VACUUM`);
      return this.#prepared('PRAGMA wal_checkpoint(TRUNCATE)').all()[0]?.busy === 0;
    } catch (error) {
      if (isBusy(error)) return false;
      throw storeError(error, this.#file);
    }
  }

  async close(): Promise<void> {
    this.#flush();
    if (!this.#connection.isOpen) return;
    try {
      // The driver keeps the file open until its statements are collected. This leaves all of the store in that one file.
      if (this.#hasWritten) this.#connection.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // Then it stays in the log, which is as safe.
    }
    this.#connection.close();
  }

  #through<Result>(steps: Steps<Result>): Result {
    let next = steps.next();
    while (!next.done) next = steps.next(this.#execute(next.value));
    return next.value;
  }

  #execute(statement: Statement): unknown {
    if (statement.kind === 'insert') {
      const prepared = this.#prepared(statement.sql, statement.rows[0]?.length);
      return statement.rows.reduce((sum, row) => sum + Number(prepared.run(...row.map(bound)).changes), 0);
    }
    const prepared = this.#prepared(statement.sql);
    const parameters = statement.parameters.map(bound);
    return statement.kind === 'rows' ? prepared.all(...parameters) : Number(prepared.run(...parameters).changes);
  }

  #prepared(sql: string, columns = 0): Prepared {
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      prepared = this.#connection.prepare(inSqlite(sql, columns));
      this.#statements.set(sql, prepared);
    }
    return prepared;
  }

  #queue<Result>(work: () => Result, durable: boolean): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#writes.push({ work, durable, resolve, reject }) === 1) setImmediate(() => this.#flush());
    });
  }

  #flush(): void {
    const writes = this.#writes;
    if (writes.length === 0) return;
    this.#writes = [];
    try {
      this.#checkIfSmall();
      const durable = writes.some((write) => write.durable);
      if (durable !== this.#durable) this.#connection.exec(`PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}`);
      this.#durable = durable;
      this.#prepared('BEGIN IMMEDIATE').run();
      const results = writes.map(({ work }) => work());
      this.#prepared('COMMIT').run();
      this.#hasWritten = true;
      for (const [index, { resolve }] of writes.entries()) resolve(results[index]);
    } catch (error) {
      // A statement that has failed reports the same fault again when it is next reset.
      this.#statements.clear();
      for (const { reject } of writes) reject(storeError(error, this.#file));
      if (this.#connection.isOpen && this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  #checkIfSmall(): void {
    if (this.#isChecked) return;
    if ((statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0) <= MOST_CHECKED) {
      const verdict = this.#prepared('PRAGMA quick_check(1)').all()[0]?.quick_check;
      if (verdict !== 'ok') throw damaged(this.#file, String(verdict).split('\n').at(-1));
    }
    this.#isChecked = true;
  }

  #version(): number {
    const { id, version, tables } = this.#prepared(
      `SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
         FROM pragma_application_id, pragma_user_version`,
    ).all()[0] as { id: number; version: number; tables: number };
    if (id !== APPLICATION_ID && tables > 0) {
      throw new MannerlyError(
        'bad-store',
        `${this.#file} is another program's database. Name another folder with --store.`,
      );
    }
    if (version > MIGRATIONS.length) throw newerFormat(this.#file, version);
    return version;
  }

  async #prepare(): Promise<void> {
    const isCurrent = this.#version() === MIGRATIONS.length;
    // When two processes create a store at once, SQLite turns one away here without waiting.
    for (let tries = 1; ; tries += 1) {
      try {
        this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
        break;
      } catch (error) {
        if (!isBusy(error) || tries === 100) throw error;
        await systemClock.sleep(10);
      }
    }
    // 16 MB of cache, and a checkpoint every 32 MB: the same few pages of the indexes are written again and again.
    this.#connection.exec('PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000');
    if (isCurrent) return;
    await this.#queue(() => {
      for (const migration of MIGRATIONS.slice(this.#version())) this.#connection.exec(migration);
      this.#connection.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
    }, true);
  }
}
