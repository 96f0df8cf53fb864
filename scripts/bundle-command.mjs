// Node spends a millisecond or two on each file that it loads. So what `--help` and `robots --file` need becomes one file.

import { chmodSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { VERSION } from '../dist/version.js';

const MAIN = 'dist/cli/main.js';

/** What is loaded later stays in its own files. So does the class of errors, of which there must be one. */
const staysApart = ({ kind, path }) =>
  kind === 'dynamic-import' ? !path.endsWith('/robots-files.js') : path.endsWith('/errors.js');

const apart = {
  name: 'apart',
  setup(bundler) {
    bundler.onLoad({ filter: /dist.version\.js$/ }, () => ({ contents: `export const VERSION = '${VERSION}'` }));
    bundler.onResolve({ filter: /^\./ }, (wanted) => {
      const path = `./${relative('dist/cli', resolve(wanted.resolveDir, wanted.path)).replaceAll('\\', '/')}`;
      return wanted.kind !== 'entry-point' && staysApart(wanted) ? { path, external: true } : undefined;
    });
  },
};

await build({
  entryPoints: [MAIN],
  outfile: MAIN,
  allowOverwrite: true,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  plugins: [apart],
});
chmodSync(MAIN, 0o755);
