import type { Command } from 'commander';
import type { Audit } from '../../audit/index.ts';
import { counted, figure, momentOf } from '../../wording.ts';
import { EXIT } from '../exit-codes.ts';
import { examples, jsonFlag, PLAN_ARGUMENT, runFlag, storeFlag } from '../flags.ts';
import { emitJson, type Line, print } from '../terminal.ts';

async function printAudit({
  plan,
  runs,
  passed,
  requests,
  rawCopies,
  erasedCopies,
  checks,
  breaches,
}: Audit): Promise<void> {
  const verdict = passed ? 'no breach' : `${figure(breaches.length)} ${breaches.length === 1 ? 'breach' : 'breaches'}`;
  const copies = `${figure(rawCopies)} raw ${rawCopies === 1 ? 'copy' : 'copies'}${erasedCopies ? ` (${figure(erasedCopies)} more were deleted)` : ''}`;
  await print([
    ['bold', `${plan}: `],
    [passed ? 'green' : 'red', verdict],
    ` in ${counted(runs.length, 'run')}, ${counted(requests, 'request')} and ${copies}`,
  ]);
  for (const { check, claim, breaches: count } of checks) {
    await print(['  ', count > 0 ? ['red', 'FAILED'] : ['green', 'held  '], `  ${claim}`] satisfies Line);
    for (const { run, url, at, message } of breaches.filter((breach) => breach.check === check))
      await print(`          run ${run}${url ? `, ${momentOf(Date.parse(at ?? ''))}, ${url}` : ''}: ${message}`);
  }
}

async function auditPlan(argument: string, flags: { run?: string; json?: boolean; store?: string }): Promise<void> {
  const { audit } = await import('../../audit/index.ts');
  const { withPlan } = await import('../stored.ts');
  const result = await withPlan(argument, flags, async ({ store, name, run }) =>
    audit(store, flags.run === undefined ? await store.runs.list(name) : [await run(flags.run)], store.clock.now()),
  );
  process.exitCode = result.passed ? EXIT.done : EXIT.failed;
  await (flags.json ? emitJson(result) : printAudit(result));
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('check the stored evidence: robots.txt, pace, hours, waits, raw copies and retention')
    .argument('<plan>', PLAN_ARGUMENT)
    .addOption(runFlag('all'))
    .addOption(jsonFlag())
    .addOption(storeFlag())
    .addHelpText('after', examples('audit lamps.yaml'))
    .action(auditPlan);
}
