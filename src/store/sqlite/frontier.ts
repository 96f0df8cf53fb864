import type { EarlierAnswer, Entry, Frontier, Lease, SkipGroup, Visit } from '../store.ts';
import { type Database, fromJson, inBatches, toJson } from './database.ts';
import { withhold } from './deletion.ts';
import { keepEvidence } from './memory.ts';
import { countWaiting, keepOffers } from './offers.ts';
import { closesLoop, keepRedirect } from './redirects.ts';

const EXAMPLES = 5;
const LIGHT = { durable: false };

type WithJson<T, Key extends keyof T> = Omit<T, Key> & Record<Key, string>;

const holds = (db: Database, { run, host, token }: Lease): boolean =>
  !!db.get('SELECT 1 FROM queues WHERE run = ? AND host = ? AND token = ? AND holder IS NOT NULL', run, host, token);

function commit(db: Database, lease: Lease, visit: Visit): boolean {
  const { entry, evidence, origin, redirect, done, records = [], offers = [], tallies = [] } = visit;
  const { run } = lease;
  if (evidence) keepEvidence(db, evidence);
  if (origin && !done) withhold(db, origin.fetch, visit.withholdsRaw);
  if (!holds(db, lease)) return false;
  const skip: Visit['skip'] = redirect && closesLoop(db, run, entry, redirect.offer) ? redirect.ifLoop : visit.skip;
  const { fetch = null, revalidatedAt = null } = origin ?? {};
  const state = done ? 'waiting' : skip?.retry ? 'retry' : skip ? 'skipped' : 'done';
  const wasWaiting = db.run(
    `UPDATE frontier SET state = iif(?1 = 'retry' AND retried, 'skipped', ?1), reason = ?2, detail = ?3,
       fetch = ?4, revalidated_at = ?5, leads_to = ?6, done = ?7
     WHERE id = ?8 AND state = 'waiting'`,
    ...[
      state,
      skip?.reason ?? null,
      skip?.detail ?? null,
      fetch,
      revalidatedAt,
      redirect?.offer.url ?? null,
      toJson(done),
      entry.id,
    ],
  );
  if (!wasWaiting) return true;
  if (!done) countWaiting(db, run, entry.host, -1);
  for (const { id, position, key, data, problems, rule = null } of records) {
    db.run(
      `INSERT INTO records (id, run, source, fetch, revalidated_at, position, key, data, problems, rule)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, run, entry.source, fetch, revalidatedAt],
      ...[position, toJson(key), data, problems.length > 0 ? toJson(problems) : null, rule],
    );
  }
  keepOffers(db, run, offers);
  if (redirect && !skip) keepRedirect(db, run, redirect.offer);
  for (const { source, name, count, example } of tallies) {
    db.run(
      'INSERT INTO tallies (run, source, name, count, example) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count',
      ...[run, source, name, count, toJson(example)],
    );
  }
  return true;
}

function skipped(db: Database, run: string): SkipGroup[] {
  const rows = db.all<
    Omit<SkipGroup, 'examples' | 'atStart'> & SkipGroup['examples'][number] & { atStart: number; place: number }
  >(
    `SELECT * FROM (
       SELECT source, reason, referrer IS NULL AS atStart, url, detail, referrer,
         count(*) OVER kind AS count, row_number() OVER (kind ORDER BY id) AS place
       FROM frontier WHERE run = ? AND reason IS NOT NULL WINDOW kind AS (PARTITION BY source, reason, referrer IS NULL)
     ) WHERE place <= ${EXAMPLES} ORDER BY atStart DESC, source, reason, place`,
    run,
  );
  const groups: SkipGroup[] = [];
  for (const { source, reason, atStart, count, place, url, detail, referrer } of rows) {
    if (place === 1) groups.push({ source, reason, atStart: !!atStart, count, examples: [] });
    groups.at(-1)?.examples.push({ url, detail, referrer });
  }
  return groups;
}

export function sqliteFrontier(db: Database): Frontier {
  return {
    lease: (run, holder, { now, until, most, except }) =>
      db.write(
        () =>
          db.all<Lease>(
            `UPDATE queues SET token = token + 1, holder = ?2, until = ?3 WHERE run = ?1 AND host IN (
               SELECT host FROM queues WHERE run = ?1 AND waiting > 0 AND until <= ?4
                 AND host NOT IN (SELECT value FROM json_each(?5)) LIMIT CAST(?6 AS INTEGER)
             ) RETURNING run, host, token`,
            ...[run, toJson(holder), until, now, toJson(except), most],
          ),
        LIGHT,
      ),
    leases: async (run) =>
      db
        .all<Lease & { holder: string }>(
          'SELECT run, host, token, holder FROM queues WHERE run = ? AND holder IS NOT NULL AND waiting > 0',
          run,
        )
        .map((row) => ({ ...row, holder: JSON.parse(row.holder) })),
    renew: (leases, until) =>
      db.write(() => {
        for (const { run, host, token } of leases) {
          db.run(
            'UPDATE queues SET until = ? WHERE run = ? AND host = ? AND token = ? AND holder IS NOT NULL',
            until,
            run,
            host,
            token,
          );
        }
      }, LIGHT),
    release: ({ run, host, token }) =>
      db.write(
        () =>
          void db.run(
            'UPDATE queues SET holder = NULL, until = 0 WHERE run = ? AND host = ? AND token = ?',
            run,
            host,
            token,
          ),
        LIGHT,
      ),

    async next(lease, most) {
      if (!holds(db, lease)) return [];
      return db
        .all<WithJson<Entry, 'redirects' | 'task' | 'done' | 'lineage'>>(
          `SELECT id, source, url, task, host, depth, referrer, redirects, done, lineage
           FROM frontier INDEXED BY frontier_waiting
           WHERE run = ? AND host = ? AND state = 'waiting' ORDER BY redirects IS NULL, retried, depth, id LIMIT CAST(? AS INTEGER)`,
          ...[lease.run, lease.host, most],
        )
        .map((row) => ({
          ...row,
          task: fromJson(row.task),
          redirects: fromJson(row.redirects),
          done: fromJson(row.done),
          lineage: fromJson(row.lineage),
        }));
    },
    commit: (lease, visit) => db.write(() => commit(db, lease, visit)),
    earlierAnswers: async (run, url) =>
      db
        .all<WithJson<EarlierAnswer, 'headers'>>(
          `SELECT frontier.id AS entry, source, fetch, started_at AS fetchedAt, revalidated_at AS revalidatedAt,
             status, headers, hash AS raw, coalesce(size, 0) AS size
           FROM frontier JOIN fetches ON fetches.id = fetch LEFT JOIN raws ON raws.id = raw
           WHERE frontier.run = ? AND frontier.url = ? AND (state IN ('done', 'skipped') OR done IS NOT NULL)
             AND erased IS NOT 1
           GROUP BY source, fetch, iif(done IS NOT NULL, frontier.id, 0)`,
          ...[run, url],
        )
        .map((row) => ({ ...row, headers: JSON.parse(row.headers) })),
    skipRest: (lease, source, { reason, detail = null }) =>
      db.write(() => {
        if (!holds(db, lease)) return;
        const count = db.run(
          "UPDATE frontier SET state = 'skipped', reason = ?, detail = ? WHERE run = ? AND host = ? AND source = ? AND state = 'waiting'",
          ...[reason, detail, lease.run, lease.host, source],
        );
        countWaiting(db, lease.run, lease.host, -count);
      }),
    waiting: async (run) =>
      db
        .all<{ host: string; count: number }>(
          'SELECT host, waiting AS count FROM queues WHERE run = ? AND waiting > 0',
          run,
        )
        .map((row) => ({ ...row })),
    async *urls(run, origin) {
      // "0" is the character after "/".
      const rows = inBatches<{ url: string }>((last) =>
        db.all(
          "SELECT DISTINCT url FROM frontier WHERE run = ? AND url > ? AND url < ? AND state != 'noted' ORDER BY url LIMIT 1024",
          run,
          last?.url ?? origin,
          `${origin}0`,
        ),
      );
      for (const { url } of rows) if (url.startsWith(`${origin}/`)) yield url;
    },
    skipped: async (run) => skipped(db, run),
  };
}
