import { DatabaseSync } from '@photostructure/sqlite';
import { SECOND, systemClock } from '../../clock.ts';
import { MannerlyError } from '../../errors.ts';
import { isBusy, storeError } from './errors.ts';
import { MIGRATIONS } from './migrations.ts';

type Connection = InstanceType<typeof DatabaseSync>;
type Statement = ReturnType<Connection['prepare']>;
/** The driver cuts text at a NUL, so text from a site goes in as JSON or as a URL. */
type Parameter = string | number | Buffer | null;

interface Write {
  durable: boolean;
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** "mnly" */
const APPLICATION_ID = 0x6d6e6c79;
const LOCK_WAIT = 30 * SECOND;

/** The only file that knows the driver. Writes that come in the same moment share one transaction, and one sync. */
export class Database {
  readonly #connection: Connection;
  readonly #file: string;
  readonly #statements = new Map<string, Statement>();
  #writes: Write[] = [];
  #durable = true;

  private constructor(file: string) {
    this.#file = file;
    this.#connection = new DatabaseSync(file, { timeout: LOCK_WAIT });
  }

  static async open(file: string): Promise<Database> {
    let database: Database | undefined;
    try {
      database = new Database(file);
      await database.#prepare();
      return database;
    } catch (error) {
      database?.close();
      throw storeError(error, file);
    }
  }

  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    // A statement that is not read to its end would keep its snapshot.
    return this.all<Row>(sql, ...parameters)[0];
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    try {
      return this.#statement(sql).all(...parameters) as Row[];
    } catch (error) {
      throw storeError(error, this.#file);
    }
  }

  /** Only inside `write`. Gives the number of rows that changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return Number(this.#statement(sql).run(...parameters).changes);
  }

  /**
   * Does `work` in a transaction. What is not `durable` outlives a crash of the process,
   * and outlives one of the machine once a durable write has followed it.
   */
  write<Result>(work: () => Result, { durable = true } = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#writes.push({ work, durable, resolve, reject }) === 1) setImmediate(() => this.#flush());
    });
  }

  /** Writes the file anew and empties the log, so that neither holds what was deleted. False if another process is in the way. */
  rewrite(): boolean {
    this.#flush();
    try {
      this.#connection.exec('VACUUM');
    } catch (error) {
      if (isBusy(error)) return false;
      throw storeError(error, this.#file);
    }
    return this.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  }

  close(): void {
    this.#flush();
    if (this.#connection.isOpen) this.#connection.close();
  }

  #statement(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #flush(): void {
    const writes = this.#writes;
    if (writes.length === 0) return;
    this.#writes = [];
    try {
      const durable = writes.some((write) => write.durable);
      if (durable !== this.#durable) this.#connection.exec(`PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}`);
      this.#durable = durable;
      this.run('BEGIN IMMEDIATE');
      const results = writes.map(({ work }) => work());
      this.run('COMMIT');
      for (const [index, { resolve }] of writes.entries()) resolve(results[index]);
    } catch (error) {
      // A statement that has failed reports the same fault again when it is next reset.
      this.#statements.clear();
      for (const { reject } of writes) reject(storeError(error, this.#file));
      if (this.#connection.isOpen && this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
    }
  }

  #version(): number {
    const {
      id = 0,
      version = 0,
      tables = 0,
    } = this.get<{ id: number; version: number; tables: number }>(
      `SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
         FROM pragma_application_id, pragma_user_version`,
    ) ?? {};
    if (id !== APPLICATION_ID && tables > 0) {
      throw new MannerlyError(
        'bad-store',
        `${this.#file} is another program's database. Name another folder with --store.`,
      );
    }
    if (version > MIGRATIONS.length) {
      throw new MannerlyError(
        'bad-store',
        `${this.#file} was written by a newer mannerly (format ${version}). Upgrade mannerly to open it.`,
      );
    }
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
    if (isCurrent) return;
    await this.write(() => {
      for (const migration of MIGRATIONS.slice(this.#version())) this.#connection.exec(migration);
      this.#connection.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
}

export const toJson = (value: unknown): string | null =>
  value === undefined || value === null ? null : JSON.stringify(value);

export const fromJson = <Value>(json: string | null): Value | undefined => (json ? JSON.parse(json) : undefined);

/** Rows from one query after another, so that no read stays open between them. `read` gives those that follow `last`. */
export function* inBatches<Row>(read: (last: Row | undefined) => Row[]): Generator<Row> {
  for (let rows = read(undefined); rows.length > 0; rows = read(rows.at(-1))) yield* rows;
}
