// Removes a page or a value from every table that may hold it.
import { brotliDecompressSync } from 'node:zlib';
import { digestOf, folded, leavesOf } from '../forgotten.ts';
import type { Forgetting, Forgot } from '../store.ts';
import { type Database, inBatches } from './database.ts';
import { eraseRaw } from './raws.ts';

/** A shorter value turns up by chance, so it is not looked for beyond its own records and their raw copies. */
const SHORTEST_SOUGHT = 6;
const GONE = 'forgotten';

type RecordRow = {
  seq: number;
  run: string;
  source: string;
  plan: string;
  data: string;
  problems: string | null;
  url: string;
  hash: string;
};

const allRecords = (db: Database): Iterable<RecordRow> =>
  inBatches<RecordRow>((last) =>
    db.all(
      `SELECT records.seq, records.run, source, name AS plan, data, problems, url, hash
       FROM records JOIN runs ON runs.id = records.run JOIN fetches ON fetches.id = fetch JOIN raws ON raws.id = raw
       WHERE records.seq > ? ORDER BY records.seq LIMIT 256`,
      last?.seq ?? 0,
    ),
  );

const ESCAPED = String.raw`&#?\w{2,8};|(?:%[\da-f]{2}){1,4}|\\u[\da-f]{4}`;

/** Finds the value as a whole word. HTML, URLs and JSON may escape any sign in it, and another encoding garbles it. */
function patternFor(value: string): RegExp {
  const inner = value.replace(/\s+|[^a-z\d]/giu, (sign) =>
    /\s/.test(sign)
      ? String.raw`(?:[\s+\uFFFD]|&(?:nbsp|#\w{2,6});|%20|\\[nt])+`
      : String.raw`(?:\\?${sign.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')}|\uFFFD|${ESCAPED})`,
  );
  const before = /^[a-z\d]/i.test(value) ? String.raw`(?<=^|[^a-z\d]|${ESCAPED}|\\[nt])` : '';
  return new RegExp(before + inner + (/[a-z\d]$/i.test(value) ? String.raw`(?![a-z\d])` : ''), 'gi');
}

/** The URL, and those that it has redirected the plan to. */
const hopsFrom = (db: Database, plan: string, url: string): string[] =>
  db
    .all<{ url: string }>(
      `WITH RECURSIVE hops (url) AS (
         SELECT ?2 UNION SELECT leads_to FROM hops, runs JOIN frontier ON frontier.run = runs.id AND frontier.url = hops.url
         WHERE name = ?1 AND leads_to IS NOT NULL
       ) SELECT url FROM hops`,
      plan,
      url,
    )
    .map((hop) => hop.url);

function rawHolds(db: Database, raw: number, pattern: RegExp): boolean {
  const decoder = new TextDecoder();
  for (let seq = 0, text = ''; ; seq += 1) {
    const chunk = db.get<{ data: Uint8Array }>('SELECT data FROM chunks WHERE raw = ? AND seq = ?', raw, seq);
    if (!chunk) return false;
    text = text.slice(-8192) + decoder.decode(brotliDecompressSync(chunk.data), { stream: true });
    if (text.search(pattern) >= 0) return true;
  }
}

function rawsHolding(db: Database, pattern: RegExp): string[] {
  return db
    .all<{ id: number; hash: string }>(
      "SELECT id, hash FROM raws WHERE id NOT IN (SELECT raw FROM fetches WHERE purpose = 'robots' AND raw IS NOT NULL)",
    )
    .flatMap(({ id, hash }) => (rawHolds(db, id, pattern) ? [hash] : []));
}

/** Calls `change` for each row whose column holds the pattern. */
function eachHolding(
  db: Database,
  table: string,
  column: string,
  pattern: RegExp,
  change: (row: number, text: string) => unknown,
): void {
  const rows = inBatches<{ row: number; text: string | null }>((last) =>
    db.all(
      `SELECT rowid AS row, ${column} AS text FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT 1024`,
      last?.row ?? 0,
    ),
  );
  for (const { row, text } of rows) if (text && text.search(pattern) >= 0) change(row, text);
}

/** Only within strings, so that what reads the JSON still finds its shape. */
const blankedJson = (json: string, pattern: RegExp): string =>
  JSON.stringify(JSON.parse(json), (_, value) => (typeof value === 'string' ? value.replace(pattern, GONE) : value));

function removeTraces(db: Database, pattern: RegExp): void {
  for (const [table, column] of [
    ['copies', 'copy'],
    ['frontier', 'url'],
    ['frontier', 'task'],
  ] as const)
    eachHolding(db, table, column, pattern, (row) => db.run(`DELETE FROM ${table} WHERE rowid = ?`, row));
  db.run(
    "UPDATE queues SET waiting = (SELECT count(*) FROM frontier WHERE run = queues.run AND host = queues.host AND state = 'waiting')",
  );
  const columns = { fetches: ['url', 'failure', 'headers'], frontier: ['referrer', 'leads_to', 'detail', 'redirects'] };
  for (const [table, names] of Object.entries(columns)) {
    for (const column of names) {
      const blanked = (text: string): string =>
        ['headers', 'redirects'].includes(column) ? blankedJson(text, pattern) : text.replace(pattern, GONE);
      eachHolding(db, table, column, pattern, (row, text) =>
        db.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, blanked(text), row),
      );
    }
  }
  for (const { run, source, name, example } of db.all<Record<'run' | 'source' | 'name' | 'example', string>>(
    'SELECT * FROM tallies WHERE example IS NOT NULL',
  ))
    db.run(
      'UPDATE tallies SET example = ? WHERE run = ? AND source = ? AND name = ?',
      blankedJson(example, pattern),
      run,
      source,
      name,
    );
}

export function forget(db: Database, plan: string, what: Forgetting): Forgot {
  const [field, value] = 'url' in what ? ['', what.url] : [what.field, what.value.trim()];
  const pattern = field && value.length >= SHORTEST_SOUGHT ? patternFor(value) : undefined;
  const urls = field ? [] : hopsFrom(db, plan, value);
  const isMeant = ({ url, data }: RecordRow): boolean =>
    field ? leavesOf(JSON.parse(data)[field]).some((leaf) => folded(leaf) === folded(value)) : urls.includes(url);
  const rawsAt = (url: string): string[] =>
    db
      .all<{ hash: string }>('SELECT hash FROM fetches JOIN raws ON raws.id = raw WHERE url = ?', url)
      .map(({ hash }) => hash);
  const raws = new Set(pattern ? rawsHolding(db, pattern) : urls.flatMap(rawsAt));

  let [records, left] = [0, 0];
  for (const record of allRecords(db)) {
    if (record.plan === plan && isMeant(record)) {
      records += db.run('DELETE FROM records WHERE seq = ?', record.seq);
      db.run(
        "UPDATE tallies SET count = count - 1 WHERE run = ? AND source = ? AND name = 'records'",
        record.run,
        record.source,
      );
      // An example in the summary may quote any field of the record.
      db.run(
        "UPDATE tallies SET example = json_remove(example, '$.text') WHERE run = ? AND example ->> 'url' = ?",
        record.run,
        record.url,
      );
      raws.add(record.hash);
    } else if (pattern ? `${record.data}${record.problems}`.search(pattern) >= 0 : !field && isMeant(record)) {
      left += 1;
    }
  }
  const rawCopies = [...raws].filter((hash) => eraseRaw(db, hash, !!field)).length;
  if (pattern) removeTraces(db, pattern);
  for (const one of field ? [value] : urls)
    db.run('INSERT OR IGNORE INTO forgotten (plan, field, digest) VALUES (?, ?, ?)', plan, field, digestOf(field, one));
  return { records, rawCopies, left };
}
