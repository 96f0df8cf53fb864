import { MannerlyError } from '../../errors.ts';
import { sqlStore } from '../sql/store.ts';
import type { Store } from '../store.ts';
import { PostgresDatabase } from './database.ts';

/** With a bare `/`, `?` or `#` in a password, the driver would take a piece of it for the host, and name that in its errors. */
function isWellFormed(url: string): boolean {
  const [, rest = ''] = /^\w+:\/\/[^/?#]*(.*)$/s.exec(url) ?? [];
  return !rest.replace(/([?&]\w+=)[^&]*/g, '$1').includes('@') && URL.canParse(url.replace('@/', '@host/'));
}

export async function openPostgresStore(url: string, create: boolean): Promise<Store> {
  if (!isWellFormed(url)) {
    throw new MannerlyError(
      'bad-usage',
      "The store's URL cannot be read. Write it as postgres://user@host:5432/database, with the password in PGPASSWORD; or escape the password's signs, as %2F for /.",
    );
  }
  return sqlStore(await PostgresDatabase.open(url.replace(/^\w+/, 'postgres'), create));
}
