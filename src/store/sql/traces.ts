// Finds a value wherever a site may have written it, and takes it out.
import { brotliDecompressSync } from 'node:zlib';
import { Counters } from './counters.ts';
import { all, change, eachRow, fromJson, type Steps } from './database.ts';
import { chunkOf } from './raws.ts';

const GONE = 'forgotten';

const ESCAPED = String.raw`&#?\w{2,8};|(?:%[\da-f]{2}){1,4}|\\u[\da-f]{4}`;

/** Finds the value as a whole word. HTML, URLs and JSON may escape any sign in it, and another encoding garbles it. */
export function patternFor(value: string): RegExp {
  const inner = value.replace(/\s+|[^a-z\d]/giu, (sign) =>
    /\s/.test(sign)
      ? String.raw`(?:[\s+\uFFFD]|&(?:nbsp|#\w{2,6});|%20|\\[nt])+`
      : String.raw`(?:\\?${sign.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')}|\uFFFD|${ESCAPED})`,
  );
  const before = /^[a-z\d]/i.test(value) ? String.raw`(?<=^|[^a-z\d]|${ESCAPED}|\\[nt])` : '';
  return new RegExp(before + inner + (/[a-z\d]$/i.test(value) ? String.raw`(?![a-z\d])` : ''), 'gi');
}

function* rawHolds(raw: number, pattern: RegExp): Steps<boolean> {
  const decoder = new TextDecoder();
  for (let seq = 0, text = ''; ; seq += 1) {
    const chunk = yield* chunkOf(raw, seq);
    if (!chunk) return false;
    text = text.slice(-8192) + decoder.decode(brotliDecompressSync(chunk), { stream: true });
    if (text.search(pattern) >= 0) return true;
  }
}

/** Their hashes. */
export function* rawsHolding(pattern: RegExp): Steps<string[]> {
  const hashes: string[] = [];
  const raws = yield* all<{ id: number; hash: string }>(
    "SELECT id, hash FROM raws WHERE id NOT IN (SELECT raw FROM fetches WHERE purpose = 'robots' AND raw IS NOT NULL)",
  );
  for (const { id, hash } of raws) if (yield* rawHolds(id, pattern)) hashes.push(hash);
  // Markup may split a value that the index has whole.
  yield* eachRow<{ seq: number; text: string; hash: string }>(
    (last) =>
      all(
        `SELECT pages.seq, title || ' ' || body AS text, hash FROM pages JOIN fetches ON fetches.id = fetch_id JOIN raws ON raws.id = raw
         WHERE pages.seq > $1 ORDER BY pages.seq LIMIT 64`,
        last?.seq ?? 0,
      ),
    ({ text, hash }) => void (text.search(pattern) >= 0 && hashes.push(hash)),
  );
  return hashes;
}

/** Only within strings, so that what reads the JSON still finds its shape. */
const blankedJson = (json: string, pattern: RegExp): string =>
  JSON.stringify(JSON.parse(json), (_, value) => (typeof value === 'string' ? value.replace(pattern, GONE) : value));

/** Where a site's words are kept, and what becomes of a row that holds the value there. */
const PLACES: [table: string, key: string, columns: Record<string, 'delete' | 'text' | 'json'>][] = [
  ['pages', 'seq', { page: 'delete', canonical: 'delete' }],
  ['copies', 'seq', { copy: 'delete' }],
  [
    'frontier',
    'id',
    { url: 'delete', task: 'delete', referrer: 'text', leads_to: 'text', detail: 'text', redirects: 'json' },
  ],
  ['fetches', 'seq', { url: 'text', failure: 'text', headers: 'json' }],
];

export function* removeTraces(pattern: RegExp): Steps<void> {
  for (const [table, key, columns] of PLACES) {
    yield* eachRow<Record<string, string | null> & { key: number }>(
      (last) =>
        all(
          `SELECT ${key} AS key, ${Object.keys(columns)} FROM ${table} WHERE ${key} > $1 ORDER BY ${key} LIMIT 256`,
          last?.key ?? 0,
        ),
      function* (row) {
        for (const [column, mend] of Object.entries(columns)) {
          const text = row[column];
          if (!text || text.search(pattern) < 0) continue;
          if (mend === 'delete') return yield* change(`DELETE FROM ${table} WHERE ${key} = $1`, row.key);
          const blanked = mend === 'json' ? blankedJson(text, pattern) : text.replace(pattern, GONE);
          yield* change(`UPDATE ${table} SET ${column} = $1 WHERE ${key} = $2`, blanked, row.key);
        }
      },
    );
  }
  yield* change(
    "UPDATE queues SET waiting = (SELECT count(*) FROM frontier WHERE run = queues.run AND host = queues.host AND state = 'waiting')",
  );
  yield* changeExamples((example) => blankedJson(example, pattern));
  yield* blankMessages(pattern);
}

/** An error or a warning is counted under its message, which may quote a page. */
function* blankMessages(pattern: RegExp): Steps<void> {
  const rows = yield* all<Record<'run' | 'source' | 'name' | 'example', string> & { count: number }>(
    `SELECT run, source, name, count, example FROM tallies WHERE name LIKE '["error",%' OR name LIKE '["warning",%'`,
  );
  for (const { run, source, name, count, example } of rows) {
    const subject: string[] = JSON.parse(name);
    const message = subject.pop() ?? '';
    if (message.search(pattern) < 0) continue;
    yield* change('DELETE FROM tallies WHERE run = $1 AND source = $2 AND name = $3', run, source, name);
    const counters = new Counters(run);
    const blanked = JSON.stringify([...subject, message.replace(pattern, GONE)]);
    counters.addTally({ source, name: blanked, count, example: fromJson(example) });
    yield* counters.write();
  }
}

/** Rewrites the JSON of each example that the runs' summaries give. */
export function* changeExamples(rewrite: (example: string, run: string) => string): Steps<void> {
  const rows = yield* all<Record<'run' | 'source' | 'name' | 'example', string>>(
    'SELECT run, source, name, example FROM tallies WHERE example IS NOT NULL',
  );
  for (const { run, source, name, example } of rows)
    yield* change(
      'UPDATE tallies SET example = $4 WHERE run = $1 AND source = $2 AND name = $3',
      run,
      source,
      name,
      rewrite(example, run),
    );
}
