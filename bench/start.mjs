import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { timed } from './processes.mjs';
import { median, told } from './setting.mjs';

const MAIN = `${import.meta.dirname}/../dist/cli/mannerly.cjs`;

export default async function* start(folder) {
  // With this set, every Node program starts slowly, which would flatter the ratio.
  delete process.env.NODE_EXTRA_CA_CERTS;
  writeFileSync(join(folder, 'empty.js'), '');
  writeFileSync(join(folder, 'robots.txt'), 'User-agent: *\nDisallow: /cart\n');
  const programs = {
    empty: [join(folder, 'empty.js')],
    '--help': [MAIN, '--help'],
    'robots --file': [MAIN, 'robots', '/', '--file', join(folder, 'robots.txt')],
  };
  const runs = Object.keys(programs).map(() => []);
  for (let round = 0; round < 31; round += 1)
    for (const [index, words] of Object.values(programs).entries())
      runs[index].push(await timed([process.execPath, ...words], join(folder, 'output')));
  const [empty, ...ours] = runs.map(median);
  for (const [index, run] of ours.entries())
    yield {
      what: `mannerly ${Object.keys(programs)[index + 1]}, against an empty program`,
      ratio: run.seconds / empty.seconds,
      atMost: 2,
      detail: `${told(run)} against ${told(empty)}`,
    };
}
