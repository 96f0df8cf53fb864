import { resolve } from 'node:path';
import { type CrawlOptions, crawlPlan, type RunSummary } from '../crawl/index.ts';
import { type CollectedRecord, type RecordOptions, recordsOf } from '../export/index.ts';
import { loadPlan, type Plan } from '../plan/index.ts';
import { openStore, storeLocation } from '../store/index.ts';

export interface RunOptions extends CrawlOptions {
  /** The store's folder. Default: `MANNERLY_STORE`, or else `./.mannerly`. */
  store?: string | undefined;
}

/** A run that has ended, or has been deferred or stopped. It holds nothing open. */
export interface Run {
  id: string;
  summary: RunSummary;
  /** Reads the run's records from the store, each time that it is called. */
  records(options?: RecordOptions): AsyncIterable<CollectedRecord>;
}

/**
 * Runs a plan, or the plan in a file. An unfinished run of the same plan is resumed.
 * What the site does is never thrown: see `summary.outcome`.
 *
 * @throws {PlanError} `bad-plan` or `checklist-open`, before any request.
 * @example
 * const run = await runPlan(await loadPlan('lamps.yaml'));
 * for await (const record of run.records()) console.log(record.name, record._provenance.url);
 */
export async function runPlan(plan: Plan | string | URL, options: RunOptions = {}): Promise<Run> {
  const location = storeLocation(options.store);
  const folder = resolve(location);
  const { run, summary } = await crawlPlan(
    await (typeof plan === 'string' || plan instanceof URL ? loadPlan(plan) : plan),
    location,
    options,
  );
  return {
    id: run.id,
    summary,
    async *records(recordOptions) {
      const store = await openStore(folder, { create: false });
      try {
        yield* recordsOf(store, run, recordOptions);
      } finally {
        await store.close();
      }
    },
  };
}
