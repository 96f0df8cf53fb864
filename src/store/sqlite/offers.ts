import type { Offer } from '../store.ts';
import { type Database, toJson } from './database.ts';

export function countWaiting(db: Database, run: string, host: string, more: number): void {
  db.run(
    'INSERT INTO queues (run, host, waiting) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET waiting = waiting + excluded.waiting',
    ...[run, host, more],
  );
}

export const taskText = ({ task }: Pick<Offer, 'task'>): string => toJson(task) ?? '';

function isKnownAtLessDepth(db: Database, run: string, { url, source, task, depth }: Offer): boolean {
  return !!db.get(
    "SELECT 1 FROM frontier WHERE run = ? AND url = ? AND source = ? AND state != 'noted' AND depth < ? AND nullif(task, '') ->> 'callback' = ?",
    ...[run, url, source, depth, task?.callback ?? ''],
  );
}

/** Puts URLs in the frontier, each as often as `Offer` says. */
export function keepOffers(db: Database, run: string, offers: Offer[]): void {
  const added = new Map<string, number>();
  for (const offer of offers) {
    const { url, source, host, task, lineage, depth, referrer, redirects, skip } = offer;
    if (task && lineage?.includes(task.callback) && isKnownAtLessDepth(db, run, offer)) continue;
    const changed = db.run(
      `INSERT INTO frontier (run, url, source, task, lineage, host, depth, referrer, redirects, state, reason, detail)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET state = 'waiting', reason = NULL, detail = NULL,
         depth = excluded.depth, referrer = excluded.referrer, redirects = excluded.redirects
       WHERE excluded.state = 'waiting' AND state = 'noted'`,
      ...[run, url, source, taskText(offer), toJson(lineage), host, depth, referrer, toJson(redirects)],
      ...[skip ? 'noted' : 'waiting', skip?.reason ?? null, skip?.detail ?? null],
    );
    if (changed && !skip) added.set(host, (added.get(host) ?? 0) + 1);
  }
  for (const [host, count] of added) countWaiting(db, run, host, count);
}
