import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, start } from './support/command.ts';
import { scratch } from './support/folders.ts';

const CASES = [
  ['extract/a.ts', "import '../documents/index.ts';", true],
  ['extract/values/b.ts', "import '../../documents/index.ts';", true],
  ['gate/c.ts', "import 'undici';", true],
  ['extract/d.ts', "import '../documents/html.ts';", false],
  ['extract/values/e.ts', "import '../../gate/index.ts';", false],
  ['plan/f.ts', "import '../store/index.ts';", false],
  ['robots/g.ts', "import 'node:fs';", false],
  ['crawl/h.ts', "import 'undici';", false],
  ['cli/commands/i.ts', "await import('node:https');", false],
  ['crawl/j.ts', "await fetch('/');", false],
];

test('the linter holds imports to the table of layers, and the network to the gate', async () => {
  const folder = scratch();
  for (const file of ['biome.json', '.gitignore']) cpSync(join(PROJECT, file), join(folder, file));
  for (const [file, code] of CASES) {
    mkdirSync(dirname(join(folder, 'src', file)), { recursive: true });
    writeFileSync(join(folder, 'src', file), `${code}\n`);
  }
  const { stdout } = await start(join(PROJECT, 'node_modules/.bin/biome'), ['lint', '--reporter=github', 'src'], {
    cwd: folder,
  }).ended;
  const refused = [...stdout.matchAll(/noRestricted\w+,file=\S*?src\/([^,]+)/g)].map(([, file]) => file);
  expect(refused.sort()).toEqual(
    CASES.filter(([, , isAllowed]) => !isAllowed)
      .map(([file]) => file)
      .sort(),
  );
});
