import { closeSync, openSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { MAIN, mannerly, start, startMannerly } from './support/command.ts';
import { scratch } from './support/folders.ts';
import { program } from './support/outside.ts';
import { planOf, writePlan } from './support/plans.ts';
import { html, inTurn, page, serve } from './support/site.ts';

const ESCAPE = '\x1b';
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*m`);
const script = program('script');

async function planned(route) {
  const site = await serve({ '/': route });
  const folder = scratch();
  writePlan(folder, planOf({ start: [site.url()], index: true }));
  return folder;
}

async function onTerminal(folder, words, { columns = 120, env = {} } = {}) {
  const command = `stty cols ${columns} rows 30; "${process.execPath}" "${MAIN}" ${words}`;
  return (await start(script, ['-qec', command, '/dev/null'], { cwd: folder, env }).ended).stdout;
}

const slowly = () => inTurn({ status: 429, headers: { 'retry-after': '1' } }, page());

describe.skipIf(!script)('on a terminal', () => {
  test('a run redraws its progress, in colour', async () => {
    const shown = await onTerminal(await planned(slowly()), 'run plan.yaml');
    expect(shown).toContain('0 pages, 0 records, 1 queued');
    expect(shown).toMatch(/waiting .* for 127.0.0.1: the site answered 429/);
    expect(shown).toContain(`${ESCAPE}[2K`);
    expect(shown).toMatch(COLOUR);
  });

  test('NO_COLOR leaves out the colour, and TERM=dumb every escape code', async () => {
    const plain = await onTerminal(await planned(slowly()), 'run plan.yaml', { env: { NO_COLOR: '1' } });
    const dumb = await onTerminal(await planned(slowly()), 'run plan.yaml', { env: { TERM: 'dumb' } });
    for (const shown of [plain, dumb]) expect(shown).toContain('1 page and 1 record');
    expect(plain).not.toMatch(COLOUR);
    expect(dumb).not.toContain(ESCAPE);
  });

  test('progress is folded to a narrow one, so that a redraw leaves nothing behind', async () => {
    const shown = await onTerminal(await planned(slowly()), 'run plan.yaml', { columns: 24 });
    const frames = shown.slice(shown.indexOf('\n') + 1, shown.lastIndexOf(`${ESCAPE}[2K`));
    const lines = frames.split(new RegExp(`\r\n|${ESCAPE}\\[\\d*[A-K]`)).map(stripVTControlCharacters);
    expect(lines.join('')).toContain('0 pages');
    expect(lines.filter((line) => line.length > 24)).toEqual([]);
  });

  test.each(['', 'run'])('"%s --help" fits a narrow one', async (name) => {
    const shown = await onTerminal(scratch(), `${name} --help`, { columns: 50 });
    expect(shown).toContain('display help');
    expect(shown.split('\r\n').filter((line) => line.length > 50)).toEqual([]);
  });
});

test('a closed pipe ends each command quietly, and a full disk does not', async () => {
  const folder = await planned(html('<title>Lamps</title><p>An arc lamp'));
  for (const _ of [1, 2]) await mannerly(folder, ['run', 'plan.yaml']);
  const { id } = JSON.parse((await mannerly(folder, ['export', 'test'])).stdout)._provenance;
  const commands = `--help,runs,export test,export test --format warc,why ${id},why ${id} --raw,diff test,audit test,report test --out -,search test lamp,check plan.yaml --json,run test --out -`;
  for (const words of commands.split(',')) {
    const { child, ended } = startMannerly(folder, words.split(' '));
    child.stdout.destroy();
    const { code, stderr } = await ended;
    expect([words, code, /EPIPE|fault/.test(stderr)]).toEqual([words, 0, false]);
  }
  const full = openSync('/dev/full', 'w');
  const failed = await mannerly(folder, ['export', 'test'], { stdio: ['ignore', full, 'pipe'] });
  closeSync(full);
  expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining('the disk is full')]);
});
