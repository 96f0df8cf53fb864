import type { Command } from 'commander';
import { type DeletionFlags, deleting, withDeletionFlags } from '../deleting.ts';
import { examples } from '../flags.ts';

async function purge(flags: DeletionFlags): Promise<void> {
  await deleting(flags, (store) => store.deletion.purge(store.clock.now(), !!flags.dryRun));
}

export function addPurge(program: Command): void {
  withDeletionFlags(program.command('purge'))
    .description('delete the runs that have been kept for their time')
    .addHelpText('after', examples('purge --dry-run'))
    .action(purge);
}
