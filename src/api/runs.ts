import {
  type CrawlOptions,
  crawlPlan,
  crawlSpider,
  type RunSummary,
  type Spider,
  type SpiderOptions,
} from '../crawl/index.ts';
import { type CollectedRecord, type RecordOptions, recordsOf } from '../export/index.ts';
import { loadPlan, type Plan } from '../plan/index.ts';
import { fixedLocation, openStore, storeLocation } from '../store/index.ts';

export interface RunOptions extends CrawlOptions {
  /** The store's folder, or a `postgres://` URL. Default: `MANNERLY_STORE`, or else `./.mannerly`. */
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
  const loaded = await (typeof plan === 'string' || plan instanceof URL ? loadPlan(plan) : plan);
  return runIn(options.store, (location) => crawlPlan(loaded, location, options));
}

/**
 * Runs a spider, on the same engine, gate and store as a plan. An unfinished run of the same spider is resumed.
 * What the site does, and what a callback throws, is never thrown: see `summary.outcome`.
 *
 * @example
 * const run = await crawl(new Lamps(), { identity: { token: 'acme', contact: 'https://acme.example/bot' } });
 * for await (const record of run.records()) console.log(record);
 */
export function crawl(spider: Spider, options: SpiderOptions & RunOptions): Promise<Run> {
  return runIn(options?.store, (location) => crawlSpider(spider, location, { ...options }));
}

async function runIn(
  given: string | undefined,
  work: (location: string) => ReturnType<typeof crawlPlan>,
): Promise<Run> {
  const location = storeLocation(given);
  const fixed = fixedLocation(location);
  const { run, summary } = await work(location);
  return {
    id: run.id,
    summary,
    async *records(recordOptions) {
      const store = await openStore(fixed, { create: false });
      try {
        yield* recordsOf(store, run, recordOptions);
      } finally {
        await store.close();
      }
    },
  };
}
