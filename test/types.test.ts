import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, start } from './support/command.ts';
import { scratch } from './support/folders.ts';

const PROGRAM = `
import { loadPlan, runPlan } from 'mannerly';
import { politeFetch } from 'mannerly/fetch';
import { crawl, type Selector, type SpiderResponse, XMLFeedSpider } from 'mannerly';
import { iterateNodes } from 'mannerly/xml';
import { parseRobots } from 'mannerly/robots';

export const allowed: boolean = parseRobots('').allows('/');
export const standard: typeof fetch = politeFetch({ identity: { token: 'a', contact: 'a@a.example' }, pace: { delay: '2s' } });
const run = await runPlan(await loadPlan('plan.yaml'), { onProgress: ({ pages }) => pages.toFixed() });
for await (const record of run.records()) record._provenance.url.toUpperCase();
class Feed extends XMLFeedSpider {
  name = 'feed';
  namespaces = { a: 'urn:a' };
  *parseNode(response: SpiderResponse, node: Selector) {
    yield { id: node.xpath('id').get()?.trim() };
    yield response.follow(node.css('link'), 'parse');
  }
}
await crawl(new Feed(), { identity: { token: 'a', contact: 'a@a.example' } });
for await (const node of iterateNodes(await standard('/'), { tag: ['a', 'b'] })) node.css('a').getAll().join();
// @ts-expect-error The clock is no part of the contract.
await runPlan('plan.yaml', { clock: undefined });
`;

test('the types hold in a strict project that checks its libraries too', async () => {
  const folder = scratch();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(PROJECT, join(folder, 'node_modules/mannerly'));
  symlinkSync(join(PROJECT, 'node_modules/@types'), join(folder, 'node_modules/@types'));
  writeFileSync(join(folder, 'program.mts'), PROGRAM);
  const flags = '--strict --noEmit --skipLibCheck false --module nodenext --types node program.mts'.split(' ');
  expect(await start(join(PROJECT, 'node_modules/.bin/tsc'), flags, { cwd: folder }).ended).toMatchObject({
    code: 0,
    stdout: '',
  });
});
