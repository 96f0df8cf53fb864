// Removes a page or a value from every table that may hold it.
import { digestOf, folded, leavesOf } from '../forgotten.ts';
import type { Forgetting, Forgot } from '../store.ts';
import { all, change, eachRow, insert, type Steps } from './database.ts';
import { keyOfUrl } from './keys.ts';
import { eraseRaw } from './raws.ts';
import { changeExamples, patternFor, rawsHolding, removeTraces } from './traces.ts';

/** A shorter value turns up by chance, so it is not looked for beyond its own records and their raw copies. */
const SHORTEST_SOUGHT = 6;

type RecordRow = Record<'run' | 'source' | 'plan' | 'data' | 'url' | 'hash', string> & {
  seq: number;
  problems: string | null;
};

const recordsAfter = (last: RecordRow | undefined): Steps<RecordRow[]> =>
  all(
    `SELECT records.seq, records.run, source, name AS plan, data, problems, url, hash
     FROM records JOIN runs ON runs.id = records.run JOIN fetches ON fetches.id = fetch_id JOIN raws ON raws.id = raw
     WHERE records.seq > $1 ORDER BY records.seq LIMIT 256`,
    last?.seq ?? 0,
  );

/** The URL in each spelling that the plan has met, and those that it has redirected the plan to. */
function* hopsFrom(plan: string, url: string): Steps<string[]> {
  const [urls, pages] = [new Set([url]), new Set([keyOfUrl(url)])];
  for (const page of pages) {
    const rows = yield* all<{ url: string; next: string | null }>(
      'SELECT url, leads_to AS next FROM runs JOIN frontier ON run = runs.id WHERE name = $1 AND page = $2',
      ...[plan, page],
    );
    for (const row of rows) {
      urls.add(row.url);
      if (row.next) pages.add(row.next);
    }
  }
  return [...urls];
}

function* rawsAt(urls: string[]): Steps<string[]> {
  const rows = yield* all<{ hash: string }>(
    'SELECT hash FROM fetches JOIN raws ON raws.id = raw WHERE url = ANY($1)',
    urls,
  );
  return rows.map(({ hash }) => hash);
}

export function* forget(plan: string, what: Forgetting): Steps<Forgot> {
  const [field, value] = 'url' in what ? ['', what.url] : [what.field, what.value.trim()];
  const pattern = field && value.length >= SHORTEST_SOUGHT ? patternFor(value) : undefined;
  const urls = field ? [] : yield* hopsFrom(plan, value);
  const isMeant = ({ url, data }: RecordRow): boolean =>
    field ? leavesOf(JSON.parse(data)[field]).some((leaf) => folded(leaf) === folded(value)) : urls.includes(url);
  const raws = new Set(yield* pattern ? rawsHolding(pattern) : rawsAt(urls));

  const forgot = { records: 0, rawCopies: 0, left: 0 };
  const pages = new Set<string>();
  yield* eachRow(recordsAfter, function* (record) {
    const { seq, run, source, url, data, problems, hash } = record;
    if (record.plan === plan && isMeant(record)) {
      forgot.records += yield* change('DELETE FROM records WHERE seq = $1', seq);
      yield* change(
        "UPDATE tallies SET count = count - 1 WHERE run = $1 AND source = $2 AND name = 'records'",
        run,
        source,
      );
      pages.add(`${run} ${url}`);
      raws.add(hash);
    } else if (pattern ? `${data}${problems}`.search(pattern) >= 0 : !field && isMeant(record)) {
      forgot.left += 1;
    }
  });
  // An example in the summary may quote any field of the record.
  yield* changeExamples((json, run) => {
    const { text, ...example } = JSON.parse(json);
    return pages.has(`${run} ${example.url}`) ? JSON.stringify(example) : json;
  });
  for (const hash of raws) if (yield* eraseRaw(hash, !!field)) forgot.rawCopies += 1;
  if (pattern) yield* removeTraces(pattern);
  const digests = new Set((field ? [value] : urls).map((one) => digestOf(field, one)));
  yield* insert(
    'INSERT INTO forgotten (plan, field, digest) VALUES ... ON CONFLICT DO NOTHING',
    [...digests].map((digest) => [plan, field, digest]),
  );
  return forgot;
}
