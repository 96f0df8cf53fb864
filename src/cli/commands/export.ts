import type { Command } from 'commander';
import { examples, formatFlag, outFlag, PLAN_ARGUMENT, personalFlag, storeFlag } from '../flags.ts';
import type { OutputFlags } from '../output.ts';
import { tell } from '../terminal.ts';

async function exportRun(plan: string, flags: OutputFlags & { store?: string; run?: string }): Promise<void> {
  const { storeLocation } = await import('../../store/index.ts');
  const { outputFor, writeOutput } = await import('../output.ts');
  const { findRun, nameOf, withStore } = await import('../stored.ts');
  const name = await nameOf(plan);
  await withStore(storeLocation(flags.store), async (store) => {
    const run = await findRun(store, name, flags.run);
    await writeOutput(store, run, await outputFor(flags));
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
