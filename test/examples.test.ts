import { expect, test } from 'vitest';
import { jsonLines, PROJECT, start } from './support/command.ts';
import { scratch } from './support/folders.ts';

test.each([
  [
    'spider',
    [
      { name: 'Arc lamp', price: '€129.90' },
      { name: 'Lantern', price: '€35.00' },
    ],
  ],
  [
    'xml-feed-spider',
    [
      { id: 'CVE-2020-1', title: 'A buffer overflow' },
      { id: 'CVE-2020-2', title: 'A denial of service' },
    ],
  ],
  [
    'csv-feed-spider',
    [
      { name: 'Arc lamp', count: 3 },
      { name: 'Pendant', count: 12 },
    ],
  ],
  ['sitemap-spider', [{ name: 'Arc lamp' }, { name: 'Lantern' }]],
])('examples/%s.mjs runs as it is', async (name, records) => {
  const { code, stdout, stderr } = await start(process.execPath, [`${PROJECT}examples/${name}.mjs`], { cwd: scratch() })
    .ended;
  expect([code, stderr, jsonLines(stdout)]).toMatchObject([0, '', records]);
});
