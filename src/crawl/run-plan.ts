import { systemClock } from '../clock.ts';
import { checkPlan, type Plan, paceInNumbers, requireChecklist } from '../plan/index.ts';
import { openStore, type StoredRun } from '../store/index.ts';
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
  const job = compilePlan(plan);
  const store = await openStore(location, { create: true });
  try {
    return await runJob(job, { identity: plan.identity, pace: paceInNumbers(plan.pace) }, store, options);
  } finally {
    await store.close();
  }
}
