// Writes a store with every kind of content, in both databases, and what the commands say of it.
// Run it once for each new format, after a build: node test/formats/write.mjs 2
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { crawl, runPlan, Spider } from 'mannerly';
import { politeFetch } from 'mannerly/fetch';
import { newDatabase, postgresPrograms, startPostgres } from '../support/postgres.mjs';
import { at, openSite } from './site.mjs';

const MAIN = join(import.meta.dirname, '../../dist/cli/mannerly.cjs');
const identity = { token: 'testbot', contact: 'https://test.example/bot' };
const title = { title: { css: 'title' } };

const planOf = (name, sources, keepFor = '200y') => ({
  name,
  identity,
  checklist: {
    purpose: { kind: 'internal-analysis', summary: 'Keep a store of this format.' },
    officialSource: 'The feeds are read too.',
    terms: { url: at('/terms'), automatedAccess: 'allowed', reviewedBy: 'The tests', reviewedOn: '2026-01-01' },
    copyright: 'The pages are our own.',
    personalData: 'Made-up addresses.',
    retention: { keepFor, deletedBy: 'The tests' },
    approval: { by: 'The tests', date: '2026-01-01', reviewAgainOn: '2199-01-01' },
  },
  pace: { delay: '10ms', maxWait: '500ms', why: 'The server is our own.' },
  sources: sources.map((source, index) => ({ name: `s${index}`, ...source })),
});

const SHOP = planOf('shop', [
  {
    start: at('/'),
    follow: 'site',
    index: true,
    each: { css: 'article' },
    key: 'sku',
    fields: {
      sku: { css: '::attr(data-sku)' },
      name: { css: 'h2' },
      price: { css: '.price', type: 'money' },
      added: { xpath: 'time', type: 'date' },
      seller: { css: 'i', personal: true },
    },
  },
  { start: at('/feed.xml'), each: { tag: 'item' }, fields: { id: { xpath: 'id', type: 'number' } } },
  { start: at('/feed.json'), each: { json: '$.items' }, fields: { id: { json: 'id' }, tags: { json: 'tags' } } },
  { start: at('/feed.csv'), fields: { name: { column: 'Name' }, stocked: { column: 'In stock', type: 'boolean' } } },
]);

class Titles extends Spider {
  name = 'spider';
  startUrls = [at('/first')];
  parse = (response) => response.follow(response.css('a'), 'parseNext', { from: 'first' });
  parseNext = (response, data) => ({ ...data, title: response.css('title::text').get() });
}

const commandOn =
  (store) =>
  (...words) =>
    new Promise((resolve, reject) =>
      execFile(process.execPath, [MAIN, ...words, '--store', store], (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      ),
    );

async function fill(store) {
  const site = await openSite();
  const command = commandOn(store);
  await runPlan(planOf('expired', [{ start: at('/more'), fields: title }], '1ms'), { store });
  await runPlan(SHOP, { store });
  await command('forget', 'shop', '--where', 'seller=L-4@staff.example');
  await command('forget', 'shop', '--url', at('/staff'));
  site.state.price = '€99.00';
  await runPlan(SHOP, { store });
  await command('replay', 'shop');
  await crawl(new Titles(), { identity, pace: { delay: '10ms' }, store });
  const fetch = politeFetch({ identity, pace: { delay: '10ms' }, store });
  await (await fetch(at('/fresh'))).text();
  await fetch.close();
  for (const host of ['127.0.0.2', '127.0.0.3'])
    await runPlan(planOf(`blocked-${host.at(-1)}`, [{ start: at('/wall', host), fields: title }]), { store });
  await command('unblock', '127.0.0.2', '--reason', 'The owner agreed.');
  site.state.isBusy = true;
  await runPlan(planOf('unfinished', [{ start: at('/first'), follow: 'site', fields: title }]), { store });
  await site.close();
}

/** Each command, with the JSON that it prints. */
async function readingsOf(store) {
  const readings = {};
  async function read(line) {
    const printed = await commandOn(store)(...line.split(' '));
    readings[line] = printed
      .split(/^(?=[{[])/m)
      .filter(Boolean)
      .map((value) => JSON.parse(value));
    return readings[line];
  }
  const [runs] = await read('runs --json');
  for (const { plan, run, records } of runs)
    if (records > 0) await read(`export ${plan} --run ${run} --include-personal`);
  const oneOfEach = new Map((await read('export shop')).map(({ _provenance }) => [_provenance.source, _provenance.id]));
  for (const id of oneOfEach.values()) await read(`why ${id} --json`);
  const [, second, first] = runs.filter(({ plan }) => plan === 'shop');
  await read(`diff shop --from ${first.run} --to ${second.run} --json`);
  for (const query of ['lamparas', '照明', 'brass']) await read(`search shop ${query} --json`);
  await read('audit shop --json');
  return readings;
}

const kept = join(import.meta.dirname, process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), 'mannerly-format-'));
mkdirSync(kept);
async function keep(name, store, bytes) {
  await fill(store);
  writeFileSync(join(kept, `${name}.json.gz`), gzipSync(JSON.stringify(await readingsOf(store))));
  writeFileSync(join(kept, `${name}.gz`), gzipSync(bytes()));
}
await keep('sqlite', folder, () => readFileSync(join(folder, 'store.sqlite')));
rmSync(folder, { recursive: true });
const server = await startPostgres();
const url = newDatabase(server.url);
await keep('postgres', url, () =>
  execFileSync(join(postgresPrograms(), 'pg_dump'), ['--no-owner', '--schema=mannerly', url]),
).finally(server.close);
