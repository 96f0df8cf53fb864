import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freePort, hasManual, MANUAL, nginx } from './manual.mjs';
import { pythonWithScrapy, timed } from './processes.mjs';
import { command, median, planFile, told } from './setting.mjs';

const HOSTS = ['127.0.0.2', '127.0.0.3', '127.0.0.4', '127.0.0.5'];

/** No two hosts have the same bytes, so no raw copy is spared. */
function copyManual(root, host) {
  for (const file of readdirSync(MANUAL, { recursive: true }).filter((name) => name.endsWith('.html'))) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), readFileSync(join(MANUAL, file), 'utf8').replace('<title>', `<title>${host} `));
  }
  writeFileSync(join(root, 'robots.txt'), 'User-agent: *\nDisallow: /private/\n');
}

const titlesIn = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).title.replace(/\s+/g, ' ').trim());

/** How many of these the others lack. Titles repeat, so each counts once. */
function beyond(titles, others) {
  const left = [...others];
  let count = 0;
  for (const title of titles)
    if (left.includes(title)) left.splice(left.indexOf(title), 1);
    else count += 1;
  return count;
}

export default async function* crawl(folder) {
  if (!hasManual()) return;
  const port = await freePort();
  for (const host of HOSTS) copyManual(join(folder, host), host);
  const server = await nginx(
    folder,
    HOSTS.map((host) => `server { listen ${host}:${port}; root ${join(folder, host)}; }`).join(''),
  );
  const start = HOSTS.map((host) => `http://${host}:${port}/index.html`);
  const plan = planFile(
    folder,
    'manual',
    { start, follow: 'site', fields: { title: { css: 'title' }, heading: { css: 'h1' } } },
    { concurrency: 4 },
  );
  const python = pythonWithScrapy();
  if (!python) console.log('  SKIPPED: Scrapy needs micromamba, or BENCH_PYTHON set to a Python that has it');
  const programs = [
    ...(python ? [['Scrapy', 4, python, 'crawl.py']] : []),
    ['Crawlee', 5, process.execPath, 'crawl.mjs'],
  ];
  let stores = 0;
  const run = (file) => command(folder, `store-${stores++}`, 'run', file, '--out', join(folder, 'ours.jsonl'));
  try {
    for (const [name, target, program, script] of programs) {
      for (const way of ['usual', 'by-hand']) {
        // Ours runs before and after the peer, so that a machine that changes its speed treats both alike.
        const ours = [await run(plan)];
        const theirs = await timed(
          [program, `${import.meta.dirname}/peers/${script}`, way, ...start],
          join(folder, 'theirs.jsonl'),
        );
        ours.push(await run(plan), await run(plan));
        const titles = titlesIn(join(folder, 'ours.jsonl'));
        const theirTitles = titlesIn(join(folder, 'theirs.jsonl'));
        const [missed, extra] = [beyond(titles, theirTitles), beyond(theirTitles, titles)];
        const unlike = `${name} missed ${missed} of the pages, and read ${extra} more`;
        if (missed + extra > titles.length / 50) throw new Error(`${unlike}.`);
        yield {
          what: `${titles.length} real pages on four hosts, against ${name} with ${way === 'usual' ? 'its own link following' : 'link following written by hand'}`,
          ratio: theirs.seconds / median(ours).seconds,
          atLeast: way === 'usual' ? target : undefined,
          detail: `${told(median(ours))} against ${told(theirs)}${missed + extra > 0 ? `; ${unlike}` : ''}`,
        };
      }
    }
    const fields = { title: { css: 'title' }, headings: { css: 'h1', many: true } };
    const [early, whole] = [
      await run(plan),
      await run(planFile(folder, 'whole', { start, follow: 'site', fields }, { concurrency: 4 })),
    ];
    yield {
      what: "our time with a field that needs each page's whole tree, against that",
      ratio: whole.seconds / early.seconds,
      detail: `${told(whole)} against ${told(early)}`,
    };
  } finally {
    server.close();
  }
}
