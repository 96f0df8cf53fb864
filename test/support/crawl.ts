import { runPlan } from '../../src/api/mannerly.ts';
import { TestClock } from './clock.ts';
import { scratch } from './folders.ts';
import { planOf } from './plans.ts';
import { serve } from './site.ts';

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** A site, a store and a clock of their own. Each call of `crawl` is a run, as if by a new process. */
export async function world(routes, start = undefined) {
  const clock = new TestClock(start);
  const site = await serve(routes, { clock });
  const store = scratch();
  async function crawl({ source = {}, sources = [source], pace = {}, name = undefined, ...options } = {}) {
    const plan = planOf(
      sources.map((one) => ({ start: [site.url()], ...one })),
      pace,
      name,
    );
    const run = await runPlan(plan, { store, clock, ...options });
    const skipped = {};
    for (const { reason, examples } of run.summary.skipped) {
      skipped[reason] = [...(skipped[reason] ?? []), ...examples.map(({ url }) => url.replace(site.origin, ''))];
    }
    const details = run.summary.skipped.flatMap(({ examples }) => examples.map(({ detail }) => detail));
    return { ...run, outcome: run.summary.outcome, skipped, details, all: await collect(run.records()) };
  }
  return { clock, site, store, crawl };
}
