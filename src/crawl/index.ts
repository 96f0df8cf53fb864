export type { CrawlOptions } from './engine.ts';
export type { SkipReason } from './job.ts';
export { listRuns, type RunListing } from './listing.ts';
export type { Progress } from './progress.ts';
export { crawlPlan } from './run-plan.ts';
export type { Outcome, RunSummary } from './summary.ts';
