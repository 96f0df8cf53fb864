import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mannerly, pythonWithScrapy, timed } from './processes.mjs';
import { command, median, planFile, site, told } from './setting.mjs';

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

async function* againstPeers(folder, file) {
  const python = pythonWithScrapy();
  if (!python) console.log('  SKIPPED: the peers need micromamba, or BENCH_PYTHON set to a Python that has Scrapy');
  const commands = [
    extract(file),
    ...(python ? ['scrapy', 'lxml'] : []).map((peer) => [python, `${import.meta.dirname}/peers/feed.py`, peer, file]),
  ];
  const runs = commands.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, words] of commands.entries())
      runs[index].push(await timed(words, join(folder, `${index}.jsonl`)));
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
  const server = await site((_, response) => createReadStream(file).pipe(response));
  const fields = Object.fromEntries(
    Object.entries(RULES).map(([name, xpath]) => [name.replace('[]', ''), { xpath, many: name.endsWith('[]') }]),
  );
  const plan = planFile(folder, 'feed', { start: `${server.origin}/feed.xml`, each: { tag: 'Vulnerability' }, fields });
  const run = await command(folder, `store-${records}`, 'run', plan, '--json').finally(server.close);
  if (run.json().records !== records) throw new Error('The run lost records.');
  return run;
}

function* scaling(what, small, large) {
  yield {
    what: `${what}: time for 400 MB, against 40 MB`,
    ratio: large.seconds / small.seconds,
    atMost: 12,
    detail: `${told(large)} against ${told(small)}`,
  };
  const detail = `${large.megabytes.toFixed(0)} MB; ${small.megabytes.toFixed(0)} MB for 40 MB`;
  yield { what: `${what}: peak memory for 400 MB, against 200 MB`, ratio: large.megabytes / 200, atMost: 1, detail };
}

export default async function* feeds(folder) {
  const generator = `${SHARED}/tools/cvrf-feed.mjs`;
  if (!existsSync(generator)) return console.log('  SKIPPED: the feed needs ../shared/tools/cvrf-feed.mjs');
  const [small, large] = ['small.xml', 'large.xml'].map((name) => join(folder, name));
  await timed([process.execPath, generator, RECORDS], small);
  await timed([process.execPath, generator, 10 * RECORDS], large);
  const ours = yield* againstPeers(folder, small);
  yield* scaling('extract', ours, await timed(extract(large), join(folder, 'large.jsonl')));
  yield* scaling(
    'run over HTTP',
    await runOverHttp(folder, small, RECORDS),
    await runOverHttp(folder, large, 10 * RECORDS),
  );
}
