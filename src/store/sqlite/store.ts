import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeError } from '../../disk.ts';
import type { Store } from '../store.ts';
import { Database } from './database.ts';
import { sqliteDeletion } from './deletion.ts';
import { ANOTHER_FOLDER } from './errors.ts';
import { sqliteFrontier } from './frontier.ts';
import { changeHost, sqliteMemory } from './memory.ts';
import { sqliteRaws } from './raws.ts';
import { sqliteRuns } from './runs.ts';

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
  const db = await Database.open(join(folder, file));
  return {
    deletion: sqliteDeletion(db),
    memory: sqliteMemory(db),
    raws: sqliteRaws(db),
    runs: sqliteRuns(db),
    frontier: sqliteFrontier(db),
    unblock: (host, reason, now, lift) =>
      db.write(() => {
        const { lifted } = changeHost(db, host, lift);
        if (lifted)
          db.run('INSERT INTO unblocks (hostname, at, reason, lifted) VALUES (?, ?, ?, ?)', host, now, reason, lifted);
        return lifted;
      }),
    close: async () => db.close(),
  };
}
