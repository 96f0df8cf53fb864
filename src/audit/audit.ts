import type { Store, StoredRun } from '../store/index.ts';
import { type Breach, CHECKS, type Check } from './breach.ts';
import { conductBreaches, type Paced } from './conduct.ts';
import { rawBreaches, retentionBreaches } from './holdings.ts';

export interface Audit {
  plan: string;
  runs: string[];
  auditedAt: string;
  passed: boolean;
  requests: number;
  /** Those that were hashed again, and those that `forget` or a site's reservation has left only a hash of. */
  rawCopies: number;
  erasedCopies: number;
  checks: { check: Check; claim: string; breaches: number }[];
  breaches: Breach[];
}

/** Works out from the stored evidence whether the runs did as their plan says. */
export async function audit(
  store: Store,
  runs: StoredRun[],
  now: number,
  onRequest?: (paced: Paced) => void,
): Promise<Audit> {
  const counts = { requests: 0, rawCopies: 0, erasedCopies: 0 };
  const breaches: Breach[] = [];
  for (const found of [
    conductBreaches(store, runs, (paced) => {
      counts.requests += 1;
      onRequest?.(paced);
    }),
    rawBreaches(store, runs, (isErased) => {
      counts[isErased ? 'erasedCopies' : 'rawCopies'] += 1;
    }),
    retentionBreaches(store, runs, now),
  ])
    for await (const breach of found) breaches.push(breach);
  return {
    plan: runs[0]?.name ?? '',
    runs: runs.map(({ id }) => id),
    auditedAt: new Date(now).toISOString(),
    passed: breaches.length === 0,
    ...counts,
    checks: (Object.entries(CHECKS) as [Check, string][]).map(([check, claim]) => ({
      check,
      claim,
      breaches: breaches.filter((breach) => breach.check === check).length,
    })),
    breaches,
  };
}
