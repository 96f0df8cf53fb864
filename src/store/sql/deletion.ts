import { DAY } from '../../clock.ts';
import { Forgotten } from '../forgotten.ts';
import type { Visit } from '../frontier.ts';
import type { Deletion, Purged } from '../store.ts';
import { all, change, type Database, get, type Steps } from './database.ts';
import { forget } from './forgetting.ts';
import { abandonedSpools, eraseRaw } from './raws.ts';

/** An audit of a living run looks this far back through the requests for robots.txt: a month of outage, and a day. */
const ROBOTS_HISTORY = 32 * DAY;

/** Of a fetch: its run is gone, and no living one has read what it brought. */
export const STRAY = `fetches.run IS NOT NULL AND fetches.run NOT IN (SELECT id FROM runs)
  AND NOT EXISTS (SELECT 1 FROM records WHERE fetch_id = fetches.id)
  AND NOT EXISTS (SELECT 1 FROM pages WHERE fetch_id = fetches.id)
  AND fetches.id IN (SELECT id FROM fetches EXCEPT SELECT fetch_id FROM frontier)`;

/** A run that some process is at work on is left for the next purge. */
const expiredRuns = (now: number): Steps<{ id: string }[]> =>
  all(
    'SELECT id FROM runs WHERE started_at + keep_for <= $1 AND id NOT IN (SELECT run FROM queues WHERE holder IS NOT NULL AND until > $1)',
    now,
  );

function* purge(now: number): Steps<Purged> {
  const purged = { runs: 0, records: 0, rawCopies: 0 };
  for (const { id } of yield* expiredRuns(now)) {
    purged.records += yield* change('DELETE FROM records WHERE run = $1', id);
    for (const table of ['pages', 'frontier', 'queues', 'crew', 'tallies', 'obeyed', 'definitions'])
      yield* change(`DELETE FROM ${table} WHERE run = $1`, id);
    purged.runs += yield* change('DELETE FROM runs WHERE id = $1', id);
  }
  type Raw = { raw: number | null };
  const pages = yield* all<Raw>(`DELETE FROM fetches WHERE purpose = 'page' AND ${STRAY} RETURNING raw`);
  const robots = yield* all<Raw>(
    `DELETE FROM fetches WHERE purpose = 'robots' AND run NOT IN (SELECT id FROM runs) AND run IS NOT NULL
       AND id IN (SELECT id FROM fetches WHERE purpose = 'robots' EXCEPT SELECT fetch_id FROM obeyed
         EXCEPT SELECT fetch_id FROM robots EXCEPT SELECT robots FROM fetches)
       AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.started_at - $1 < fetches.started_at)
     RETURNING raw`,
    ROBOTS_HISTORY,
  );
  yield* change('DELETE FROM copies WHERE NOT EXISTS (SELECT 1 FROM fetches WHERE id = fetch_id)');
  for (const raw of new Set([...pages, ...robots].map((row) => row.raw)))
    purged.rawCopies += yield* change(
      'DELETE FROM raws WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM fetches WHERE raw = $1)',
      raw,
    );
  for (const { id } of yield* abandonedSpools(now))
    purged.rawCopies += yield* change('DELETE FROM raws WHERE id = $1', id);
  return purged;
}

const log = (at: number, cause: string, about: object): Steps<number> =>
  change('INSERT INTO deletions (at, cause, about) VALUES ($1, $2, $3)', at, cause, JSON.stringify(about));

/** Drops the raw copy that a fetch brought, if there is a reason to. A reserved one stays if a record of another plan needs it. Gives whether there was. */
export function* withhold(fetch: string, why: Visit['withholdsRaw']): Steps<boolean> {
  const raw = yield* get<{ id: number; hash: string; at: number; barred: number }>(
    'SELECT raws.id, hash, barred, ended_at AS at FROM fetches JOIN raws ON raws.id = raw WHERE fetches.id = $1',
    fetch,
  );
  if (!raw) return false;
  if (why === 'forgotten' || raw.barred) {
    if (yield* eraseRaw(raw.hash, true)) yield* log(raw.at, 'withhold', { rawCopies: 1 });
  } else if (
    why &&
    !(yield* get('SELECT 1 FROM fetches JOIN records ON fetch_id = fetches.id WHERE raw = $1 LIMIT 1', raw.id))
  ) {
    yield* eraseRaw(raw.hash, false);
  }
  return !!why || !!raw.barred;
}

export function sqlDeletion(db: Database): Deletion {
  const logged = <Counts extends object>(
    cause: string,
    now: number,
    dryRun: boolean,
    work: () => Steps<Counts>,
    about = {},
  ): Promise<Counts> =>
    db.write(function* () {
      yield* change('SAVEPOINT deletion');
      const counts = yield* work();
      yield* log(now, cause, { ...about, ...counts });
      if (dryRun) yield* change('ROLLBACK TO deletion');
      yield* change('RELEASE deletion');
      return counts;
    });
  return {
    purge: async (now, dryRun) =>
      (await db.read(expiredRuns(now))).length + (await db.read(abandonedSpools(now))).length > 0
        ? logged('purge', now, dryRun, () => purge(now))
        : { runs: 0, records: 0, rawCopies: 0 },
    forget: (plan, what, now, dryRun) =>
      logged('forget', now, dryRun, () => forget(plan, what), { plan, field: 'field' in what ? what.field : null }),
    forgotten: async (plan) =>
      new Forgotten(await db.read(all('SELECT field, digest FROM forgotten WHERE plan = $1', plan))),
    async scrub() {
      const last = (
        await db.read(get<{ seq: number | null }>('SELECT max(seq) AS seq FROM deletions WHERE scrubbed = 0'))
      )?.seq;
      if (!last) return true;
      if (!(await db.rewrite())) return false;
      await db.write(() => change('UPDATE deletions SET scrubbed = 1 WHERE seq <= $1', last));
      return true;
    },
  };
}
