import type { Command } from 'commander';
import type { Plan } from '../../plan/index.ts';
import { examples, formatFlag, outFlag, PLAN_ARGUMENT, personalFlag, storeFlag } from '../flags.ts';
import type { OutputFlags } from '../output.ts';
import { tell } from '../terminal.ts';

async function exportRun(plan: string, flags: OutputFlags & { store?: string; run?: string }): Promise<void> {
  const { storeLocation } = await import('../../store/index.ts');
  const { outputFor, writeOutput } = await import('../output.ts');
  const { withPersonalMarks } = await import('../../export/index.ts');
  const { findRun, planInFile, withStore } = await import('../stored.ts');
  const written = await planInFile(plan);
  const location = storeLocation(flags.store);
  await withStore(location, async (store) => {
    const last = await findRun(store, written?.name ?? plan);
    const run = flags.run === undefined ? last : await findRun(store, last.name, flags.run);
    await writeOutput(
      store,
      withPersonalMarks(run, written ?? (last.definition as Plan)),
      await outputFor(flags, plan, location),
    );
    if (run.outcome !== 'done')
      tell(
        `Run ${run.id} may lack records: its outcome is "${run.outcome ?? 'unfinished'}". --run takes an earlier one.`,
      );
  });
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description("write a run's records, with their receipts")
    .argument('<plan>', PLAN_ARGUMENT)
    .option('--run <id>', 'the run, or the start of its id (default: the last)')
    .addOption(outFlag())
    .addOption(formatFlag())
    .addOption(personalFlag())
    .addOption(storeFlag())
    .addHelpText('after', examples('export lamps.yaml --out lamps.csv', 'export lamp-prices --run 3fa9 | head'))
    .action(exportRun);
}
