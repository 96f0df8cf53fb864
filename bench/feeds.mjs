import { once } from 'node:events';
import { createReadStream, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mannerly, pythonWithScrapy, timed } from './processes.mjs';

const SHARED = `${import.meta.dirname}/../../shared`;
const RECORDS = 38_000;
const ROUNDS = 3;
const RULES = {
  id: 'CVE/text()',
  published: "Notes/Note[@Title='Published']/text()",
  'urls[]': 'References/Reference/URL/text()',
};

const extract = (file) =>
  mannerly(
    'extract',
    file,
    '--each',
    'Vulnerability',
    ...Object.entries(RULES).flatMap(([name, rule]) => ['--field', `${name}=xpath:${rule}`]),
  );
const median = (runs) => runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];
const told = ({ seconds }) => `${seconds.toFixed(2)} s`;

async function* againstPeers(folder, file) {
  const python = pythonWithScrapy();
  if (!python) console.log('  SKIPPED: the peers need micromamba, or BENCH_PYTHON set to a Python that has Scrapy');
  const commands = [
    extract(file),
    ...(python ? ['scrapy', 'lxml'] : []).map((peer) => [python, `${import.meta.dirname}/peers/feed.py`, peer, file]),
  ];
  const runs = commands.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, command] of commands.entries())
      runs[index].push(await timed(command, join(folder, `${index}.jsonl`)));
  }
  const outputs = commands.map((_, index) => readFileSync(join(folder, `${index}.jsonl`), 'utf8'));
  if (new Set(outputs).size > 1 || outputs[0].split('\n').length !== RECORDS + 1)
    throw new Error('The contenders gave different records.');
  const [ours, scrapy, lxml] = runs.map(median);
  if (python) {
    yield {
      what: "extract from 40 MB, against Scrapy's xmliter_lxml",
      ratio: scrapy.seconds / ours.seconds,
      atLeast: 8,
      detail: `${told(ours)} against ${told(scrapy)}, with the same output`,
    };
    yield {
      what: "the same, against lxml's iterparse",
      ratio: lxml.seconds / ours.seconds,
      detail: `${told(ours)} against ${told(lxml)}`,
    };
  }
  return ours;
}

async function runOverHttp(folder, file, records) {
  const server = createServer(({ url }, response) =>
    url === '/feed.xml' ? createReadStream(file).pipe(response) : response.writeHead(404).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { answeredPlan } = await import(`${SHARED}/conduct/plan.mjs`);
  const fields = Object.fromEntries(
    Object.entries(RULES).map(([name, xpath]) => [name.replace('[]', ''), { xpath, many: name.endsWith('[]') }]),
  );
  const source = {
    name: 'feed',
    start: `http://127.0.0.1:${server.address().port}/feed.xml`,
    each: { tag: 'Vulnerability' },
    fields,
  };
  const [plan, summary] = [join(folder, 'plan.json'), join(folder, 'summary.json')];
  writeFileSync(plan, JSON.stringify(answeredPlan({ delay: '0ms', sources: [source] })));
  const run = await timed(
    mannerly('run', plan, '--json', '--store', join(folder, `store-${records}`)),
    summary,
  ).finally(() => server.close());
  if (JSON.parse(readFileSync(summary)).records !== records) throw new Error('The run lost records.');
  return run;
}

function* scaling(command, small, large) {
  yield {
    what: `${command}: time for 400 MB, against 40 MB`,
    ratio: large.seconds / small.seconds,
    atMost: 12,
    detail: `${told(large)} against ${told(small)}`,
  };
  const detail = `${large.megabytes.toFixed(0)} MB; ${small.megabytes.toFixed(0)} MB for 40 MB`;
  yield { what: `${command}: peak memory for 400 MB, against 200 MB`, ratio: large.megabytes / 200, atMost: 1, detail };
}

export default async function* feeds() {
  const generator = `${SHARED}/tools/cvrf-feed.mjs`;
  if (!existsSync(generator)) return console.log('  SKIPPED: the feed needs ../shared/tools/cvrf-feed.mjs');
  const folder = mkdtempSync(join(tmpdir(), 'mannerly-bench-'));
  const [small, large] = ['small.xml', 'large.xml'].map((name) => join(folder, name));
  try {
    await timed([process.execPath, generator, RECORDS], small);
    await timed([process.execPath, generator, 10 * RECORDS], large);
    const ours = yield* againstPeers(folder, small);
    yield* scaling('extract', ours, await timed(extract(large), join(folder, 'large.jsonl')));
    yield* scaling(
      'run over HTTP',
      await runOverHttp(folder, small, RECORDS),
      await runOverHttp(folder, large, 10 * RECORDS),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
