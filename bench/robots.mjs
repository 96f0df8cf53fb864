import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { parseRobots } from '../dist/api/robots.js';
import { race } from './rounds.mjs';

const REAL = new URL('../../shared/data/robots/real.jsonl.gz', import.meta.url);
const ORIGIN = 'https://site.example';
const robotsParser = createRequire(new URL('peers/', import.meta.url))('robots-parser');

function realFiles() {
  const lines = gunzipSync(readFileSync(REAL)).toString().trim().split('\n');
  return lines.map(JSON.parse).map(({ robots, answers }) => ({
    robots,
    questions: Object.entries(answers).flatMap(([agent, lists]) =>
      // Through a Buffer, so that the URL is one flat string for both contenders.
      ['allowed', 'disallowed'].flatMap((list) =>
        lists[list].map((path) => ({ agent, url: Buffer.from(ORIGIN + path).toString(), allowed: list === 'allowed' })),
      ),
    ),
  }));
}

function againstPeer() {
  const files = realFiles();
  const wrongAnswers = (read, ask) => () => {
    let wrong = 0;
    for (const { robots, questions } of files) {
      const reading = read(robots);
      for (const { url, agent, allowed } of questions) if (ask(reading, url, agent) !== allowed) wrong += 1;
    }
    return wrong;
  };
  const [ours, theirs] = race([
    wrongAnswers(parseRobots, (robots, url, agent) => robots.allows(url, agent)),
    wrongAnswers(
      (text) => robotsParser(`${ORIGIN}/robots.txt`, text),
      (robots, url, agent) => robots.isAllowed(url, agent),
    ),
  ]);
  const told = ({ ms, firstMs, result }) =>
    `${ms.toFixed(0)} ms (${firstMs.toFixed(0)} ms cold), ${result} wrong answers`;
  return {
    what: 'speed on real files, against robots-parser',
    ratio: theirs.ms / ours.ms,
    atLeast: 4,
    detail: `mannerly ${told(ours)}; robots-parser ${told(theirs)}`,
  };
}

function bySize() {
  const CHECKS = 200_000;
  const pathOf = (index) =>
    `/${['shop', 'blog', 'docs', 'old'][index % 4]}/${((index * 2654435761) % 2 ** 32).toString(36)}/`;
  const checking = (size) => {
    const robots = parseRobots(
      `User-agent: *\n${Array.from({ length: size }, (_, index) => `Disallow: ${pathOf(index)}`).join('\n')}`,
    );
    // The checks range over the whole file. Half match a rule, and half miss it at its last character.
    const urls = Array.from(
      { length: CHECKS },
      (_, index) => `${ORIGIN}${pathOf(((index >> 1) * 7919) % size).slice(0, index % 2 ? -1 : undefined)}~page`,
    );
    return () => urls.filter((url) => robots.allows(url, 'acme')).length;
  };
  const [small, large] = race([checking(20), checking(20_000)]);
  if (small.result !== CHECKS / 2 || large.result !== CHECKS / 2) throw new Error('The checks gave wrong answers.');
  const each = ({ ms }) => `${((ms / CHECKS) * 1e6).toFixed(0)} ns`;
  return {
    what: 'cost of a check on 20,000 rules, against 20',
    ratio: large.ms / small.ms,
    atMost: 5,
    detail: `${each(large)} against ${each(small)}`,
  };
}

export default function* robots() {
  if (existsSync(REAL)) yield againstPeer();
  else console.log('  SKIPPED: the real files need ../shared/data/robots/real.jsonl.gz');
  yield bySize();
}
