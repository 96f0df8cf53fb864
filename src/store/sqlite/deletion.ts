import { Forgotten } from '../forgotten.ts';
import type { Deletion, Purged, Visit } from '../store.ts';
import type { Database } from './database.ts';
import { forget } from './forgetting.ts';
import { eraseRaw } from './raws.ts';

/** A run that some process is at work on is left for the next purge. */
const expiredRuns = (db: Database, now: number): { id: string }[] =>
  db.all(
    'SELECT id FROM runs WHERE started_at + keep_for <= ?1 AND id NOT IN (SELECT run FROM queues WHERE holder IS NOT NULL AND until > ?1)',
    now,
  );

function purge(db: Database, now: number): Purged {
  const purged = { runs: 0, records: 0, rawCopies: 0 };
  for (const { id } of expiredRuns(db, now)) {
    purged.records += db.run('DELETE FROM records WHERE run = ?', id);
    for (const table of ['frontier', 'queues', 'tallies', 'obeyed', 'definitions'])
      db.run(`DELETE FROM ${table} WHERE run = ?`, id);
    purged.runs += db.run('DELETE FROM runs WHERE id = ?', id);
  }
  // A living run may have read a copy that an expired one fetched.
  const raws = db.all<{ raw: number | null }>(
    `WITH needed (id) AS (
       SELECT fetch FROM records UNION SELECT fetch FROM frontier UNION SELECT fetch FROM obeyed
       UNION SELECT memo ->> '$.good.fetch' FROM robots
     ) DELETE FROM fetches WHERE run IS NOT NULL AND run NOT IN (SELECT id FROM runs)
       AND id NOT IN (SELECT id FROM needed WHERE id IS NOT NULL) RETURNING raw`,
  );
  db.run("DELETE FROM copies WHERE copy ->> 'fetch' NOT IN (SELECT id FROM fetches)");
  for (const raw of new Set(raws.map((row) => row.raw)))
    purged.rawCopies += db.run(
      'DELETE FROM raws WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM fetches WHERE raw = ?1)',
      raw,
    );
  return purged;
}

const log = (db: Database, at: number, cause: string, about: object): number =>
  db.run('INSERT INTO deletions (at, cause, about) VALUES (?, ?, ?)', at, cause, JSON.stringify(about));

/** Drops the raw copy that a fetch brought, if there is a reason to. A reserved one stays if a record of another plan needs it. */
export function withhold(db: Database, fetch: string, why: Visit['withholdsRaw']): void {
  const raw = db.get<{ id: number; hash: string; at: number; barred: number }>(
    'SELECT raws.id, hash, barred, ended_at AS at FROM fetches JOIN raws ON raws.id = raw WHERE fetches.id = ?',
    fetch,
  );
  if (!raw) return;
  if (why === 'forgotten' || raw.barred) {
    if (eraseRaw(db, raw.hash, true)) log(db, raw.at, 'withhold', { rawCopies: 1 });
  } else if (why && !db.get('SELECT 1 FROM fetches JOIN records ON fetch = fetches.id WHERE raw = ? LIMIT 1', raw.id)) {
    eraseRaw(db, raw.hash, false);
  }
}

export function sqliteDeletion(db: Database): Deletion {
  const logged = <Counts extends object>(
    cause: string,
    now: number,
    dryRun: boolean,
    work: () => Counts,
    about = {},
  ): Promise<Counts> =>
    db.write(() => {
      db.run('SAVEPOINT deletion');
      const counts = work();
      log(db, now, cause, { ...about, ...counts });
      if (dryRun) db.run('ROLLBACK TO deletion');
      db.run('RELEASE deletion');
      return counts;
    });
  return {
    purge: async (now, dryRun) =>
      expiredRuns(db, now).length > 0
        ? logged('purge', now, dryRun, () => purge(db, now))
        : { runs: 0, records: 0, rawCopies: 0 },
    forget: (plan, what, now, dryRun) =>
      logged('forget', now, dryRun, () => forget(db, plan, what), { plan, field: 'field' in what ? what.field : null }),
    forgotten: async (plan) => new Forgotten(db.all('SELECT field, digest FROM forgotten WHERE plan = ?', plan)),
    async scrub() {
      const last = db.get<{ row: number | null }>('SELECT max(rowid) AS row FROM deletions WHERE NOT scrubbed')?.row;
      if (!last) return true;
      if (!db.rewrite()) return false;
      await db.write(() => db.run('UPDATE deletions SET scrubbed = 1 WHERE rowid <= ?', last));
      return true;
    },
  };
}
