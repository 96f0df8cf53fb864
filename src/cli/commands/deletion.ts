import type { Command } from 'commander';
import { MannerlyError } from '../../errors.ts';
import { didYouMean } from '../../nearest.ts';
import type { Forgetting, Store, StoredRun } from '../../store/index.ts';
import { counted, figure, listed } from '../../wording.ts';
import { EXIT } from '../exit-codes.ts';
import { examples, jsonFlag, PLAN_ARGUMENT, storeFlag, wholeUrl } from '../flags.ts';
import { emitJson, tell } from '../terminal.ts';

interface Flags {
  store?: string;
  dryRun?: boolean;
  json?: boolean;
  url?: string;
  where?: string;
}

type Counts = { runs?: number; records: number; rawCopies: number };

/** Does a deletion, clears its traces from the store's files, and reports it. */
async function deleting<Done extends Counts>(flags: Flags, work: (store: Store) => Promise<Done>): Promise<Done> {
  const { storeLocation } = await import('../../store/index.ts');
  const { withStore } = await import('../stored.ts');
  return withStore(storeLocation(flags.store), async (store) => {
    const done = await work(store);
    const { runs, records, rawCopies } = done;
    const parts = [
      ...(runs === undefined ? [] : [counted(runs, 'run')]),
      counted(records, 'record'),
      `${figure(rawCopies)} raw ${rawCopies === 1 ? 'copy' : 'copies'}`,
    ];
    if (flags.json) await emitJson({ ...done, dryRun: !!flags.dryRun });
    else tell(`${flags.dryRun ? 'Would delete' : 'Deleted'} ${listed(parts, 'and')}.`);
    if (!flags.dryRun && !(await store.deletion.scrub())) {
      tell(
        'Another process is using the store, so its files still hold traces. Run "mannerly purge" once that has ended, and on PostgreSQL as the owner of the tables.',
      );
      process.exitCode = EXIT.deferred;
    }
    return done;
  });
}

function forgetting({ url, where }: Flags, runs: StoredRun[], planned: string[]): Forgetting {
  if ((url === undefined) === (where === undefined))
    throw new MannerlyError('bad-usage', 'Give one of --url URL and --where FIELD=VALUE.');
  if (url !== undefined) {
    const parsed = wholeUrl(url);
    if (!parsed) throw new MannerlyError('bad-usage', `"${url}" is not a whole URL. Give it as a receipt has it.`);
    return { url: parsed.href };
  }
  const [, field, value] = /^\s*([^=]+?)\s*=\s*(\S.*)$/s.exec(where ?? '') ?? [];
  if (!field || !value)
    throw new MannerlyError('bad-usage', '--where takes FIELD=VALUE, such as email=someone@mail.example.');
  const sources = runs.flatMap(({ layout }) => layout);
  const names = [...new Set([...planned, ...sources.flatMap(({ fields }) => fields.map(({ name }) => name))])];
  if (names.includes(field) || sources.some(({ isOpen }) => isOpen)) return { field, value };
  throw new MannerlyError(
    'bad-usage',
    `"${field}" is not a field.${didYouMean(field, names) || ` The fields are ${listed(names, 'and')}.`}`,
  );
}

async function forget(plan: string, flags: Flags): Promise<void> {
  const { findRun, planInFile } = await import('../stored.ts');
  const file = await planInFile(plan);
  const name = file?.name ?? plan;
  const planned = file?.sources.flatMap(({ fields }) => Object.keys(fields)) ?? [];
  const { left, records } = await deleting(flags, async (store) => {
    if (!file) await findRun(store, name);
    return store.deletion.forget(
      name,
      forgetting(flags, await store.runs.list(name), planned),
      store.clock.now(),
      !!flags.dryRun,
    );
  });
  if (records === 0) tell(`No record of ${name} matches. If you expected one, check the spelling against an export.`);
  if (left > 0)
    tell(`It is also in ${counted(left, 'record')} of another plan, or in another field. Forget it there too.`);
  if (!flags.dryRun) tell(`Later runs of ${name} will not collect it. Files that you have exported are unchanged.`);
}

export function addDeletion(program: Command): void {
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--dry-run', 'count, and delete nothing')
      .addOption(jsonFlag())
      .addOption(storeFlag());
  command('purge', 'delete the runs that have been kept for their time')
    .addHelpText('after', examples('purge --dry-run'))
    .action(
      async (flags: Flags) =>
        void (await deleting(flags, (store) => store.deletion.purge(store.clock.now(), !!flags.dryRun))),
    );
  command('forget', 'delete a page or a value, and collect it no more')
    .argument('<plan>', PLAN_ARGUMENT)
    .option('--url <url>', 'the records and raw copies of this page')
    .option('--where <field=value>', 'the records with this value, and the raw copies that hold it')
    .addHelpText('after', examples('forget staff.yaml --where email=someone@mail.example'))
    .action(forget);
}
