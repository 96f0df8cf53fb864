import type { NewRun, Offer, Runs, StoredRecord, StoredRun, Tally } from '../store.ts';
import { type Database, inBatches, toJson } from './database.ts';
import { countWaiting, keepOffers } from './offers.ts';

/** Records are read in batches, so no read holds the log back while a slow reader takes them. */
const BATCH = 256;

function list(db: Database, name: string | undefined): StoredRun[] {
  return db
    .all<Omit<StoredRun, 'layout' | 'definition'> & { layout: string; definition: string }>(
      `SELECT id, name, fingerprint, layout, started_at AS startedAt, keep_for AS keepFor, finished_at AS finishedAt, outcome,
         (SELECT definition FROM definitions WHERE run = runs.id ORDER BY seq DESC LIMIT 1) AS definition
       FROM runs WHERE ?1 IS NULL OR name = ?1 ORDER BY seq DESC`,
      name ?? null,
    )
    .map((row) => ({ ...row, layout: JSON.parse(row.layout), definition: JSON.parse(row.definition) }));
}

function open(
  db: Database,
  fresh: NewRun,
  starts: Offer[],
  restart: boolean,
): { run: StoredRun; replaced?: StoredRun } {
  const { id, name, fingerprint, layout, definition, keepFor = null, startedAt: now } = fresh;
  const [last] = list(db, name);
  const unfinished = last?.finishedAt === null ? last : undefined;
  const joined = !restart && unfinished?.fingerprint === fingerprint ? unfinished : undefined;
  if (joined) {
    db.run('UPDATE runs SET outcome = NULL WHERE id = ?', joined.id);
    const retries = db.all<{ host: string }>(
      // The refusals that made up a block are worth another visit once it is lifted, and none is made before.
      `UPDATE frontier SET state = 'waiting', retried = 1, reason = NULL, detail = NULL
       WHERE run = ?1 AND (state = 'retry' OR (?2 = 'refused' AND reason IN ('refused', 'login') AND NOT retried
         AND host IN (SELECT host FROM queues WHERE run = ?1 AND waiting > 0)))
       RETURNING host`,
      ...[joined.id, joined.outcome],
    );
    for (const { host } of retries) countWaiting(db, joined.id, host, 1);
  } else {
    if (unfinished) {
      db.run("UPDATE runs SET outcome = 'replaced', finished_at = ? WHERE id = ?", now, unfinished.id);
      // A process that is still at work on it finds nothing more to do.
      db.run('DELETE FROM queues WHERE run = ?', unfinished.id);
    }
    db.run(
      'INSERT INTO runs (id, name, fingerprint, layout, started_at) VALUES (?, ?, ?, ?, ?)',
      id,
      name,
      fingerprint,
      toJson(layout),
      now,
    );
    keepOffers(db, id, starts);
  }
  const run = { ...(joined ?? fresh), definition, keepFor, outcome: null, finishedAt: null };
  db.run('UPDATE runs SET keep_for = ? WHERE id = ?', keepFor, run.id);
  db.run('INSERT INTO definitions (run, since, definition) VALUES (?, ?, ?)', run.id, now, toJson(definition));
  return { run, ...(!joined && unfinished && { replaced: unfinished }) };
}

async function* records(db: Database, run: string): AsyncIterable<StoredRecord> {
  type Row = Omit<StoredRecord, 'values' | 'problems'> & { seq: number; data: string; problems: string | null };
  const rows = inBatches<Row>((last) =>
    db.all(
      `SELECT records.seq, records.id, source, data, problems, rule, revalidated_at AS revalidatedAt,
         url, started_at AS fetchedAt, status, hash AS raw
       FROM records JOIN fetches ON fetches.id = fetch JOIN raws ON raws.id = raw
       WHERE records.run = ? AND records.seq > ? ORDER BY records.seq LIMIT ${BATCH}`,
      run,
      last?.seq ?? 0,
    ),
  );
  for (const { seq, data, problems, ...rest } of rows)
    yield { ...rest, values: JSON.parse(data), problems: problems ? JSON.parse(problems) : [] };
}

export function sqliteRuns(db: Database): Runs {
  return {
    open: (fresh, starts, restart) => db.write(() => open(db, fresh, starts, restart)),
    close: (id, outcome, now) =>
      db.write(() => {
        db.run(
          `UPDATE runs SET outcome = ?2, finished_at = iif(EXISTS (SELECT 1 FROM queues WHERE run = ?1 AND waiting > 0), NULL, ?3)
           WHERE id = ?1 AND finished_at IS NULL`,
          ...[id, outcome, now],
        );
        return db.get<{ outcome: string }>('SELECT outcome FROM runs WHERE id = ?', id)?.outcome ?? outcome;
      }),
    list: async (name) => list(db, name),
    tallies: async (id) =>
      db
        .all<Tally & { example: string | null }>('SELECT source, name, count, example FROM tallies WHERE run = ?', id)
        .map(({ example, ...tally }) => (example ? { ...tally, example: JSON.parse(example) } : tally)),
    traffic: async (id) => ({
      requests: 0,
      bytes: 0,
      ...db.get<object>(
        'SELECT count(*) AS requests, coalesce(sum(size), 0) AS bytes FROM fetches LEFT JOIN raws ON raws.id = raw WHERE run = ?',
        id,
      ),
    }),
    noteRobots: (id, origin, fetch) =>
      db.write(
        () => void db.run('INSERT OR IGNORE INTO obeyed (run, origin, fetch) VALUES (?, ?, ?)', id, origin, fetch),
        { durable: false },
      ),
    robots: async (id) =>
      db.all(
        `SELECT origin, iif(status < 300, hash, NULL) AS raw
         FROM obeyed JOIN fetches ON fetches.id = fetch LEFT JOIN raws ON raws.id = raw
         WHERE obeyed.seq IN (SELECT max(seq) FROM obeyed WHERE run = ? GROUP BY origin)`,
        id,
      ),
    records: (id) => records(db, id),
  };
}
