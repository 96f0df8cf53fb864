import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onTestFinished } from 'vitest';

/** An empty folder that goes when the test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'mannerly-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Every byte of every file in a folder, as text to search. */
export const allBytesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');

/** Looks into a store from outside. */
export function query(store, sql) {
  const database = new DatabaseSync(join(store, 'store.sqlite'), { enableForeignKeyConstraints: false });
  try {
    return database
      .prepare(sql)
      .all()
      .map((row) => ({ ...row }));
  } finally {
    database.close();
  }
}
