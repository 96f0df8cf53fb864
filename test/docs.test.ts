// The examples in the docs, as they stand there. Only the addresses are changed, to sites on loopback.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseRobots } from '../src/api/robots.ts';
import { jsonLines, MAIN, mannerly, PROJECT, start, startMannerly } from './support/command.ts';
import { scratch } from './support/folders.ts';
import { flagsIn, helpPages } from './support/help.ts';
import { planOf, writePlan } from './support/plans.ts';
import { html, serve } from './support/site.ts';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(`${PROJECT}docs`)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const FEED = `<cvrfdoc xmlns="urn:cvrf"><Vulnerability><CVE>CVE-2020-1</CVE>
  <Notes><Note Title="Published">2020-03-04</Note></Notes><URL>/advisory</URL></Vulnerability></cvrfdoc>`;

const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');
const blocks = (page, language) =>
  [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .filter(([, said]) => said === language)
    .map((match) => match[2]);

/** A user's folder, with the package installed and the command on the path. */
async function desk() {
  const folder = scratch();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(PROJECT, join(folder, 'node_modules/mannerly'));
  symlinkSync(MAIN, join(folder, 'mannerly'));
  const serving = startMannerly(folder, ['demo', '--serve']);
  const shop = await new Promise((resolve) =>
    serving.child.stderr.once('data', (said) => resolve(/http:[^ ]+?:\d+/.exec(said)[0])),
  );
  const { origin } = await serve({
    '/2020.xml': html(FEED, { 'content-type': 'text/xml' }),
    '/advisory': html('<h1>An overflow</h1>'),
    '/': html('<title>Tasks</title><p>A context manager with a timeout'),
  });
  const local = (text) =>
    text
      .replace(/https:\/\/shop\.example|http:\/\/127\.0\.0\.1:8741/g, shop)
      .replace(/https:\/\/(?:feeds|docs)\.example/g, origin)
      .replace("'feeds.example'", "'127.0.0.1'")
      .replace(/delay: ('?)2s/, 'delay: $10ms');
  const write = (file, text) => writeFileSync(join(folder, file), local(text));
  write('2020.xml', FEED);
  async function shell(script) {
    const env = { PATH: `${folder}:${dirname(process.execPath)}:${process.env.PATH}` };
    const result = await start('sh', ['-ec', local(script)], { cwd: folder, env }).ended;
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  /** A plan of which the page shows only the sources. */
  const completed = (page, file) =>
    writePlan(folder, { ...planOf([]), ...parse(local(blocks(page, 'yaml')[0])) }, file);
  return { folder, write, shell, completed, read: (file) => readFileSync(join(folder, file), 'utf8') };
}

test('a first plan goes from init to the report', async () => {
  const { write, shell, read } = await desk();
  const [init, run, again, replay, show] = blocks('docs/first-plan.md', 'sh');
  await shell(init);
  expect(read('lamps.yaml')).toContain('you@example.com');
  write('lamps.yaml', blocks('docs/first-plan.md', 'yaml')[0]);
  await shell(run);
  expect(read('lamps.csv')).toMatch(/L-201,"Arc lamp, brass",129.9,EUR/);
  expect((await shell(again)).stdout).toMatch(/24 unchanged/);
  expect((await shell(replay)).stderr).toContain('24 records');
  await shell(show);
  expect(read('report.html')).toContain('Head of pricing');
});

test.each([
  ['README.md', ['Arc lamp, brass http']],
  ['docs/library.md', ['done 4\n', '200 <!doctype html>']],
  ['docs/spiders.md', ["title: 'An overflow'"]],
  ['docs/feeds.md', ['CVE-2020-1\n']],
])('the programs in %s run', async (page, outputs) => {
  const { write, shell } = await desk();
  write('lamps.yaml', blocks('README.md', 'yaml')[0]);
  await shell('mannerly approve lamps.yaml --by Tester');
  const printed = [];
  for (const program of blocks(page, 'js')) {
    write('program.mjs', program);
    printed.push((await shell('node program.mjs')).stdout);
  }
  expect(printed).toEqual(outputs.map((output) => expect.stringContaining(output)));
});

test('the feed is read from a file and from its site', async () => {
  const { shell, completed } = await desk();
  completed('docs/feeds.md', 'advisories.yaml');
  const { stdout } = await shell(`${blocks('docs/feeds.md', 'sh')[0]}mannerly run advisories.yaml --out -`);
  const record = { id: 'CVE-2020-1', urls: ['/advisory'] };
  const dated = { ...record, published: '2020-03-04' };
  expect(jsonLines(stdout)).toMatchObject([dated, record, dated]);
});

test('the manual is crawled and searched', async () => {
  const { folder, shell, completed } = await desk();
  await mannerly(folder, ['run', completed('docs/crawling.md', 'manual.yaml')]);
  const [, command] = /^\$ (.*)/.exec(blocks('docs/crawling.md', '')[0]);
  expect((await shell(command)).stdout).toContain('«context manager» with a «timeout»');
});

test('the robots.txt examples give what they say', async () => {
  const { write, shell } = await desk();
  const asking = /^(.*); \/\/ (true|false|\d+)\b.*$/gm;
  write('program.mjs', blocks('docs/robots.md', 'js')[0].replace(asking, 'console.log(($1) === $2);'));
  expect((await shell('node program.mjs')).stdout).toBe('true\ntrue\ntrue\n');
  const owners = parseRobots(blocks('docs/site-owners.md', 'robots')[0]);
  expect([owners.allows('/account/', 'acme-prices'), owners.crawlDelay('acme-prices')]).toEqual([false, 10]);
});

test('each command that the docs or --help show has the flags that they give it', async () => {
  const help = await helpPages();
  const lines = [...PAGES.map(textOf), ...Object.values(help)].flatMap((text) => [
    ...text.matchAll(/(?:`|^ *|\$ |npx )mannerly (\w+)([^`\n#|]* --[^`\n#|]*)/gm),
  ]);
  expect(lines.length).toBeGreaterThan(30);
  for (const [line, name, rest] of lines)
    expect(flagsIn(help[name] ?? ''), line).toEqual(expect.arrayContaining(rest.match(/(?<= )--[a-z-]+/g) ?? []));
});

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const anchorsIn = (file) =>
    [...textOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...textOf(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(PROJECT, file)) || (anchor && !anchorsIn(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
