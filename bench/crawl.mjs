import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freePort, hasManual, MANUAL, nginx } from './manual.mjs';
import { pythonWithScrapy, timed } from './processes.mjs';
import { command, median, planFile, told } from './setting.mjs';

const HOSTS = ['127.0.0.2', '127.0.0.3', '127.0.0.4', '127.0.0.5'];
const ROUNDS = 3;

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
    .map((line) => JSON.parse(line).title.replace(/\s+/g, ' ').trim())
    .sort()
    .join('\n');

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
  const peers = [
    ...(python
      ? [{ name: 'Scrapy', atLeast: 4, words: [python, `${import.meta.dirname}/peers/crawl.py`, ...start], runs: [] }]
      : []),
    {
      name: 'Crawlee',
      atLeast: 5,
      words: [process.execPath, `${import.meta.dirname}/peers/crawl.mjs`, ...start],
      runs: [],
    },
  ];
  const ours = [];
  try {
    for (let round = 0; round < ROUNDS; round += 1) {
      ours.push(await command(folder, `store-${round}`, 'run', plan, '--out', join(folder, 'ours.jsonl')));
      for (const { name, words, runs } of peers) runs.push(await timed(words, join(folder, `${name}.jsonl`)));
    }
  } finally {
    server.close();
  }
  const titles = titlesIn(join(folder, 'ours.jsonl'));
  for (const { name, atLeast, runs } of peers) {
    if (titlesIn(join(folder, `${name}.jsonl`)) !== titles) throw new Error(`${name} has read other pages.`);
    yield {
      what: `${titles.split('\n').length} real pages on four hosts, against ${name}`,
      ratio: median(runs).seconds / median(ours).seconds,
      atLeast,
      detail: `${told(median(ours))} against ${told(median(runs))}`,
    };
  }
}
