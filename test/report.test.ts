import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openBrowser } from './support/browser.ts';
import { lately, world } from './support/crawl.ts';
import { program } from './support/outside.ts';
import { html, inTurn, page, robots } from './support/site.ts';
import { query } from './support/stores.ts';

const executablePath = program('chromium');
const SCRIPT = '<script>document.title="owned"</script><img src="/beacon" onerror=alert(1)>';
const item = (sku, name, price) =>
  `<li><b>${sku}</b><h2>${name.replaceAll('<', '&lt;')}</h2><i>${price.replaceAll('<', '&lt;')}</i><u>ana@mail.example</u>`;
const source = {
  each: { css: 'li' },
  key: 'sku',
  fields: {
    sku: { css: 'b' },
    name: { css: 'h2' },
    price: { css: 'i', type: 'money' },
    seller: { css: 'u', personal: true },
  },
};

async function reported() {
  const made = await world(
    {
      '/robots.txt': robots(`User-agent: *\nDisallow: /cart # ${SCRIPT}\n`),
      '/': page('/1', '/2', '/cart', `/dead/${'long'.repeat(60)}`),
      '/1': inTurn(
        html(item('A', 'מנורת שולחן (פליז)', '10 €')),
        html(item('A', 'מנורת שולחן (פליז)', '12 €') + item('C', SCRIPT, SCRIPT)),
      ),
      '/2': inTurn({ status: 429, headers: { 'retry-after': '5' } }, html(item('B', 'مصباح', '5 €'))),
    },
    lately(),
  );
  for (let run = 0; run < 2; run += 1) await made.crawl({ source, pace: { delay: '2s' } });
  return { ...made, file: join(made.folder, 'test-report.html') };
}

test.skipIf(!executablePath)(
  "in Chromium the report asks for nothing, shows a site's script as text, and fits any screen",
  async () => {
    const { command, file, site } = await reported();
    expect((await command('report', 'test')).code).toBe(0);
    const asked = site.log.length;
    const tab = await (await openBrowser(executablePath)).newPage();
    const events = [];
    for (const name of ['console', 'pageerror', 'dialog']) tab.on(name, (event) => events.push(`${name} ${event}`));
    tab.on('request', (request) => events.push(request.url()));
    await tab.goto(pathToFileURL(file).href);

    const textOf = (id) => tab.locator(`#${id}`).innerText();
    for (const id of ['robots', 'samples', 'changes']) expect(await textOf(id)).toContain(SCRIPT);
    expect(await textOf('checklist')).toMatch(/Test the crawler.*At least 2 s between requests/s);
    expect(await textOf('skipped')).toMatch(/Disallowed by robots.txt.*line 2: Disallow: \/cart/s);
    expect(await textOf('changes')).toMatch(/1 added, 0 removed, 1 changed.*10 EUR → 12 EUR/s);
    expect(await textOf('fields')).toMatch(/price.*2\s+1/s);
    expect(await textOf('requests')).toMatch(/404 Not found\s+1/);
    expect(await tab.locator('#requests circle').count()).toBe(4);
    expect(await tab.locator('script, img, a:not([href^="#"])').count()).toBe(0);
    expect(
      await tab
        .getByText('מנורת')
        .first()
        .evaluate((element) => getComputedStyle(element).direction),
    ).toBe('rtl');

    const ink = () => tab.evaluate(() => getComputedStyle(document.body).color);
    const light = await ink();
    await tab.emulateMedia({ colorScheme: 'dark' });
    expect(await ink()).not.toBe(light);
    await tab.setViewportSize({ width: 340, height: 700 });
    expect(await tab.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    await tab.emulateMedia({ media: 'print' });
    expect(await ink()).toBe(light);
    expect([events, site.log.length]).toEqual([[pathToFileURL(file).href], asked]);
  },
);

test('the report names a trap in words', async () => {
  const { crawl, command, folder } = await world({ '*': page('more/') }, lately());
  await crawl();
  await command('report', 'test');
  expect(readFileSync(join(folder, 'test-report.html'), 'utf8')).toMatch(/<h3>Traps<\/h3>.*>its path repeats itself</s);
});

test('the report masks what is personal, and leads with a breach', async () => {
  const { command, file, store } = await reported();
  query(store, "UPDATE fetches SET url = replace(url, '/2', '/cart')");
  expect((await command('report', 'test')).stderr).toContain('has found breaches');
  expect(readFileSync(file, 'utf8')).toContain('The audit finds 1 breach.');
  expect(readFileSync(file, 'utf8')).not.toContain('ana@');
  expect((await command('report', 'test', '--out', '-', '--include-personal')).stdout).toContain('ana@mail.example');
});
