import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines } from '../../test/support/command.ts';
import { sharedFile } from '../../test/support/outside.ts';
import { canFetch, parseRobots } from './index.ts';

const spec = sharedFile('data/robots/spec.jsonl');
const real = sharedFile('data/robots/real.jsonl.gz');

test.skipIf(!spec)('holds every case of the conformance set', () => {
  const cases = jsonLines(readFileSync(spec, 'utf8'));
  expect(cases).toHaveLength(140);
  expect(
    cases.filter(
      ({ robotsBase64, url, agent, allowed }) => canFetch(Buffer.from(robotsBase64, 'base64'), url, agent) !== allowed,
    ),
  ).toEqual([]);
});

test.skipIf(!real)('gives every answer on real files, read as text and as bytes', () => {
  const wrong = [];
  let count = 0;
  for (const { site, robots, answers } of jsonLines(gunzipSync(readFileSync(real)).toString())) {
    const readings = [parseRobots(robots), parseRobots(Buffer.from(robots))];
    for (const [agent, { allowed, disallowed }] of Object.entries(answers)) {
      for (const [index, path] of [...allowed, ...disallowed].entries()) {
        count += 1;
        if (readings.some((reading) => reading.allows(`https://h.example${path}`, agent) !== index < allowed.length))
          wrong.push({ site, agent, path });
      }
    }
  }
  expect({ count, wrong }).toEqual({ count: 115_844, wrong: [] });
});
