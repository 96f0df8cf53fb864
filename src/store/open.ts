import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MannerlyError } from '../errors.ts';
import type { Store } from './store.ts';

const FILE = 'store.sqlite';

/** The store that is meant: the one given, else `MANNERLY_STORE`, else `./.mannerly`. */
export const storeLocation = (given?: string): string => given || process.env.MANNERLY_STORE || '.mannerly';

export const storeExists = (location: string): boolean => existsSync(join(location, FILE));

/** The database, or one of the logs beside it. */
export const isPartOfStore = (file: string, location: string): boolean =>
  resolve(file).startsWith(resolve(location, FILE));

/** Opens the store in a folder. Without `create`, one that is not there is an error. */
export async function openStore(location: string, { create }: { create: boolean }): Promise<Store> {
  const scheme = /^([a-z][\w+]+):\/\//i.exec(location)?.[1];
  // Such a URL may hold a password, so only its scheme is shown.
  if (scheme)
    throw new MannerlyError('bad-usage', `A store is a folder, not a ${scheme}:// URL. Give a folder's path.`);
  if (!create && !storeExists(location)) {
    throw new MannerlyError(
      'not-found',
      `There is no store in ${location}. Run a plan first, or name the store with --store.`,
    );
  }
  const { openSqliteStore } = await import('./sqlite/store.ts');
  return openSqliteStore(location, FILE);
}
