// Finds what a command's arguments name: a plan by its file or its name, and a run.
import { statSync } from 'node:fs';
import { MannerlyError } from '../errors.ts';
import { didYouMean } from '../nearest.ts';
import type { Plan } from '../plan/index.ts';
import { openStore, type Store, type StoredRun } from '../store/index.ts';
import { listed } from '../wording.ts';

export async function withStore<Result>(location: string, use: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await openStore(location, { create: false });
  return use(store).finally(() => store.close());
}

/** Whether a PLAN argument means a file. A folder may well have the plan's name. */
export function namesFile(plan: string): boolean {
  if (/\.(?:ya?ml|json)$|[\\/]/i.test(plan)) return true;
  return statSync(plan.slice(0, 200), { throwIfNoEntry: false })?.isDirectory() === false;
}

/** The plan, if the argument is a file and not a name. */
export async function planInFile(argument: string): Promise<Plan | undefined> {
  return namesFile(argument) ? (await import('../plan/index.ts')).loadPlan(argument) : undefined;
}

/** A plan's last run, or the one whose id starts with `id`. */
export async function findRun(store: Store, name: string, id?: string): Promise<StoredRun> {
  const runs = await store.runs.list(name);
  if (runs.length === 0) {
    const names = [...new Set((await store.runs.list()).map((run) => run.name))];
    const others = names.length > 0 ? ` It has runs of ${listed(names.slice(0, 10), 'and')}.` : '';
    throw new MannerlyError('not-found', `The store has no run of "${name}".${didYouMean(name, names) || others}`);
  }
  const [run, another] =
    id === undefined ? runs.slice(0, 1) : runs.filter((one) => one.id.startsWith(id.toLowerCase()));
  if (run && !another) return run;
  throw new MannerlyError(
    'not-found',
    `${name} has ${run ? 'several runs' : 'no run'} with an id that starts "${id}". "mannerly runs" lists them.`,
  );
}
