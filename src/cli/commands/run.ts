import type { Command } from 'commander';
import { MannerlyError } from '../../errors.ts';
import { safeJson } from '../../json.ts';
import type { Plan } from '../../plan/index.ts';
import { commandLine, examples, formatFlag, outFlag, PLAN_ARGUMENT, personalFlag, storeFlag } from '../flags.ts';
import type { OutputFlags } from '../output.ts';
import { emit, tell } from '../terminal.ts';

interface Flags extends OutputFlags {
  store?: string;
  wait?: boolean;
  restart?: boolean;
  json?: boolean;
}

async function planNamed(argument: string, location: string): Promise<Plan> {
  const { checkPlan, loadPlan } = await import('../../plan/index.ts');
  const { storeExists } = await import('../../store/index.ts');
  const { findRun, namesFile, withStore } = await import('../stored.ts');
  if (/^https?:\/\//i.test(argument)) {
    throw new MannerlyError(
      'bad-usage',
      `run takes a plan, not a URL. "${commandLine(['init', argument])}" writes a plan to start from.`,
    );
  }
  if (namesFile(argument) || !storeExists(location)) return loadPlan(argument);
  const { definition, layout } = await withStore(location, (store) => findRun(store, argument));
  if (layout.some(({ isOpen }) => isOpen))
    throw new MannerlyError('bad-usage', `${argument} is a spider, whose code is not in the store. Run its program.`);
  return checkPlan(definition);
}

async function run(argument: string, flags: Flags): Promise<void> {
  const { storeLocation } = await import('../../store/index.ts');
  const { outputFor, writeOutput } = await import('../output.ts');
  const { withStore } = await import('../stored.ts');
  const location = storeLocation(flags.store);
  const plan = await planNamed(argument, location);
  const output =
    flags.out === undefined && flags.format === undefined ? undefined : await outputFor(flags, argument, location);
  if (output && output.file === undefined && flags.json) {
    throw new MannerlyError('bad-usage', 'The records and --json cannot share standard output. Give --out a file.');
  }

  const { watchedRun } = await import('../watched-run.ts');
  const { run: stored, summary } = await watchedRun(plan, location, { wait: flags.wait, restart: flags.restart });
  if (flags.json) await emit(`${safeJson(summary, 2)}\n`);
  const exporting = commandLine(['export', argument, '--out', output?.file ?? `${plan.name}.csv`], flags.store);

  if (!output || summary.outcome === 'stopped') {
    if (summary.records > 0) tell(`The records are in the store. To write them out: ${exporting}`);
  } else {
    await withStore(location, (store) => writeOutput(store, { ...stored, outcome: summary.outcome }, output)).catch(
      (error: unknown) => {
        if (error instanceof MannerlyError) error.message += `\nThe records are safe in the store: ${exporting}`;
        throw error;
      },
    );
  }
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('start a run of a plan, or resume or join its unfinished one')
    .argument('<plan>', PLAN_ARGUMENT)
    .addOption(outFlag())
    .addOption(formatFlag())
    .option('--wait', 'sit out long waits, instead of deferring the work')
    .option('--restart', 'begin a new run although the last one is unfinished')
    .addOption(personalFlag())
    .option('--json', 'print the summary as JSON')
    .addOption(storeFlag())
    .addHelpText('after', examples('run lamps.yaml --out lamps.csv'))
    .action(run);
}
