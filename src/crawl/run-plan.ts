import { systemClock } from '../clock.ts';
import { checkPlan, type Plan, requireChecklist } from '../plan/index.ts';
import type { StoredRun } from '../store/index.ts';
import { type CrawlOptions, runJob } from './engine.ts';
import { compilePlan } from './plan-job.ts';
import type { RunSummary } from './summary.ts';

/** Holds a plan to its schema and its checklist before anything is written or requested, and then runs it. */
export async function crawlPlan(
  input: Plan,
  location: string,
  options: CrawlOptions,
): Promise<{ run: StoredRun; summary: RunSummary }> {
  const plan = checkPlan(input);
  requireChecklist(plan, (options.clock ?? systemClock).now());
  return runJob(compilePlan(plan), plan, location, options);
}
