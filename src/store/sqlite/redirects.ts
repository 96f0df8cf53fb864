// Redirects go through the frontier, where several may meet at one URL. So no entry's own chain tells the whole story.
import type { Entry, Offer } from '../store.ts';
import { type Database, toJson } from './database.ts';
import { countWaiting, keepOffers, taskText } from './offers.ts';

/** The site leads back to a page of the chain, having set the cookie that the page wanted. */
const isReturn = ({ url, redirects }: Offer): boolean => !!redirects?.chain.includes(url);

/** Whether the redirects that are known lead from this hop back to the entry. */
export function closesLoop(db: Database, run: string, entry: Entry, hop: Offer): boolean {
  if (isReturn(hop)) return false;
  return !!db.get(
    `WITH RECURSIVE way (url) AS (
       SELECT ?3 UNION SELECT leads_to FROM way JOIN frontier ON run = ?1 AND frontier.url = way.url AND source = ?2 AND task = ?5
       WHERE state = 'done'
     ) SELECT 1 FROM way WHERE url = ?4`,
    ...[run, entry.source, hop.url, entry.url, taskText(hop)],
  );
}

export function keepRedirect(db: Database, run: string, hop: Offer): void {
  const { url, source, redirects } = hop;
  keepOffers(db, run, [hop]);
  // A URL that was waiting already takes the chain over, and so comes next.
  db.run(
    "UPDATE frontier SET redirects = ? WHERE run = ? AND url = ? AND source = ? AND task = ? AND state = 'waiting' AND redirects IS NULL",
    ...[toJson(redirects), run, url, source, taskText(hop)],
  );
  if (!isReturn(hop)) return;
  // Every other page that was sent the same way lacked the same cookie, and gets one more visit too.
  const hops = redirects?.chain.slice(redirects.chain.indexOf(url) + 1) ?? [];
  const again = db.all<{ host: string }>(
    `UPDATE frontier SET state = 'waiting', retried = 1, redirects = iif(url = ?3, ?4, redirects)
     WHERE run = ?1 AND source = ?2 AND state = 'done'
       AND ((url = ?3 AND task = ?6) OR (NOT retried AND leads_to IN (SELECT value FROM json_each(?5)) AND url NOT IN (SELECT value FROM json_each(?5))))
     RETURNING host`,
    ...[run, source, url, toJson(redirects), toJson(hops), taskText(hop)],
  );
  for (const { host } of again) countWaiting(db, run, host, 1);
}
