import type { Evidence, HostState, Memory } from '../../gate/index.ts';
import type { Database } from './database.ts';
import { keepRaw, readRaw } from './raws.ts';

/** An answer that varies by cookie would otherwise leave a copy for every run. */
const MOST_VARIANTS = 4;

const parsed = <T>(row: { json: string } | undefined): T | undefined => row && JSON.parse(row.json);

const hostState = (db: Database, hostname: string): HostState =>
  parsed(db.get('SELECT state AS json FROM hosts WHERE hostname = ?', hostname)) ?? {};

export function changeHost<Change extends { state?: HostState }>(
  db: Database,
  hostname: string,
  change: (state: HostState) => Change,
): Change {
  const changed = change(hostState(db, hostname));
  if (changed.state)
    db.run('INSERT OR REPLACE INTO hosts (hostname, state) VALUES (?, ?)', hostname, JSON.stringify(changed.state));
  return changed;
}

export function keepEvidence(db: Database, { fetch, keep, outdates }: Evidence): void {
  db.run(
    `INSERT INTO fetches (id, run, purpose, method, url, started_at, ended_at, status, request_headers, headers, raw, failure, robots)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[fetch.id, fetch.run, fetch.purpose, fetch.method, fetch.url, fetch.startedAt, fetch.endedAt, fetch.status],
    ...[
      JSON.stringify(fetch.requestHeaders),
      JSON.stringify(fetch.headers),
      fetch.raw && keepRaw(db, fetch.raw),
      fetch.failure,
      fetch.robots,
    ],
  );
  if (outdates) db.run('DELETE FROM copies WHERE url = ?', fetch.url);
  if (!keep) return;
  const { url, variant, receivedAt } = keep;
  db.run(
    'INSERT OR REPLACE INTO copies (url, variant, received_at, copy) VALUES (?, ?, ?, ?)',
    url,
    variant,
    receivedAt,
    JSON.stringify(keep),
  );
  if (variant === '') return;
  db.run(
    `DELETE FROM copies WHERE rowid IN (SELECT rowid FROM copies WHERE url = ? ORDER BY received_at DESC LIMIT -1 OFFSET ${MOST_VARIANTS})`,
    url,
  );
}

export function sqliteMemory(db: Database): Memory {
  return {
    host: async (hostname) => hostState(db, hostname),
    // The evidence of each request follows at once, and its sync covers this too.
    changeHost: (hostname, change) => db.write(() => changeHost(db, hostname, change), { durable: false }),
    robots: async (origin) => parsed(db.get('SELECT memo AS json FROM robots WHERE origin = ?', origin)),
    keepRobots: (origin, memo) =>
      db.write(
        () => void db.run('INSERT OR REPLACE INTO robots (origin, memo) VALUES (?, ?)', origin, JSON.stringify(memo)),
      ),
    copies: async (url) =>
      db
        .all<{ copy: string }>('SELECT copy FROM copies WHERE url = ? ORDER BY received_at DESC', url)
        .map(({ copy }) => JSON.parse(copy)),
    raw: async (hash) => readRaw(db, hash),
    remember: (evidence) => db.write(() => keepEvidence(db, evidence)),
  };
}
