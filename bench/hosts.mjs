import { Readable } from 'node:stream';
import { freePort, hasManual, nginx } from './manual.mjs';
import { command, planFile, site, within } from './setting.mjs';

const HOSTS = 2000;
const PAGES = 16;
const MILLION = 1_000_000;

/** Requests a second, between the moments when every host has begun and when the first has ended. */
function steadyRate(byHost) {
  const from = Math.max(...byHost.map((times) => times[1]));
  const to = Math.min(...byHost.map((times) => times.at(-1)));
  return byHost.flat().filter((at) => at >= from && at < to).length / ((to - from) / 1000);
}

async function manyHosts(folder, delay) {
  const port = await freePort();
  const hosts = Array.from(
    { length: HOSTS },
    (_, index) => `127.0.${1 + Math.floor(index / 250)}.${1 + (index % 250)}`,
  );
  const links = Array.from({ length: PAGES }, (_, page) => `<a href=/${page}>on</a>`).join('');
  const server = await nginx(
    folder,
    `server { ${hosts.map((host) => `listen ${host}:${port};`).join('\n')}
      location = /robots.txt { return 404; }
      location / { default_type text/html; return 200 '<title>$server_addr$uri</title>${links}'; } }`,
  );
  const plan = planFile(
    folder,
    'hosts',
    { start: hosts.map((host) => `http://${host}:${port}/0`), follow: 'site', fields: { title: { css: 'title' } } },
    { delay },
  );
  const run = await command(folder, `hosts-${delay}`, 'run', plan, '--json').finally(server.close);
  if (run.json().pages !== HOSTS * PAGES) throw new Error('The crawl lost pages.');
  const byHost = new Map(hosts.map((host) => [host, []]));
  for (const { host, at } of server.log()) byHost.get(host).push(at);
  const times = [...byHost.values()];
  const gaps = times.flatMap((own) => own.slice(1).map((at, index) => at - own[index]));
  return { rate: steadyRate(times), shortestGap: gaps.reduce((least, gap) => Math.min(least, gap)) };
}

async function largeFrontier(folder) {
  function* sitemap(origin) {
    for (let from = 0; from < MILLION; from += 1000)
      yield Array.from({ length: 1000 }, (_, at) => `${origin}/catalogue/lamps/item-${from + at}.html\n`).join('');
  }
  const server = await site(({ url }, response) =>
    url === '/sitemap.xml'
      ? Readable.from(sitemap(server.origin)).pipe(response)
      : response.writeHead(200, { 'content-type': 'text/html' }).end('<title>T</title>'),
  );
  const plan = planFile(folder, 'frontier', {
    start: `${server.origin}/sitemap.xml`,
    follow: 'sitemaps',
    limits: { pages: 2000 },
    fields: { title: { css: 'title' } },
  });
  const run = await command(folder, 'frontier', 'run', plan, '--json').finally(server.close);
  const { pages, skipped } = run.json();
  if (pages + skipped[0].count !== MILLION) throw new Error('The frontier lost URLs.');
  return run;
}

export default async function* hosts(folder) {
  yield within('a frontier of a million URLs', await largeFrontier(folder), 400);
  if (!hasManual()) return;
  const [unpaced, paced] = [await manyHosts(folder, '0ms'), await manyHosts(folder, '1s')];
  const allowed = Math.min(HOSTS, unpaced.rate);
  yield {
    what: '2,000 hosts a second apart, against what the pace or the processor allows',
    ratio: paced.rate / allowed,
    atLeast: 0.9,
    detail: `${paced.rate.toFixed(0)} requests a second; the pace allows ${HOSTS}, and with no delay it makes ${unpaced.rate.toFixed(0)}`,
  };
  yield {
    what: 'the shortest gap at any of them, against the pace',
    ratio: paced.shortestGap / 1000,
    atLeast: 1,
    detail: `${paced.shortestGap} ms, by the server's log`,
  };
}
