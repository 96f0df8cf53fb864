import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeError } from '../../disk.ts';
import { sqlStore } from '../sql/store.ts';
import type { Store } from '../store.ts';
import { SqliteDatabase } from './database.ts';
import { ANOTHER_FOLDER } from './errors.ts';

function makeFolder(folder: string): void {
  try {
    // Other people's pages don't belong in the user's repository.
    if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
  } catch (cause) {
    throw writeError(cause, `the store ${folder}`, ANOTHER_FOLDER);
  }
}

export async function openSqliteStore(folder: string, file: string): Promise<Store> {
  makeFolder(folder);
  return sqlStore(await SqliteDatabase.open(join(folder, file)));
}
