import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { collect } from '../../test/support/crawl.ts';
import { query, scratch } from '../../test/support/folders.ts';
import { openStore } from './index.ts';

const holder = { machine: 'here', pid: 1, born: '' };
const offer = (path) => ({ source: 's', url: `http://a.example${path}`, host: 'a.example', depth: 0, referrer: null });
const record = (id, values = {}) => ({ id, data: JSON.stringify(values), problems: [] });

function fetchOf(id, bytes = Buffer.from(id)) {
  const raw = { hash: createHash('sha256').update(bytes).digest('hex'), size: bytes.length, bytes };
  const request = {
    run: 'r',
    purpose: 'page',
    method: 'GET',
    url: 'http://a.example/',
    requestHeaders: {},
    robots: null,
    definition: 1,
  };
  return { ...request, id, startedAt: 1, answeredAt: 2, endedAt: 2, status: 200, headers: {}, raw, failure: null };
}

const visitOf = (entry, id, more) => ({
  entry,
  evidence: { fetch: fetchOf(id) },
  origin: { fetch: id, revalidatedAt: null },
  ...more,
});

async function begun() {
  const folder = scratch();
  const store = await openStore(folder, { create: true });
  onTestFinished(() => store.close());
  await store.runs.open(
    { id: 'r', name: 'n', fingerprint: 'f', definition: {}, layout: [], startedAt: 0 },
    [offer('/')],
    false,
  );
  const lease = async (now) =>
    (await store.frontier.lease('r', holder, { now, until: now + 100, most: 9, except: [] }))[0];
  return { folder, store, lease };
}

describe('a page is one transaction', () => {
  test('a commit that fails leaves nothing of the page', async () => {
    const { store, lease } = await begun();
    const held = await lease(0);
    const [entry] = await store.frontier.next(held, 1);
    await expect(
      store.frontier.commit(held, visitOf(entry, 'f', { records: [record('x'), record('x')], offers: [offer('/a')] })),
    ).rejects.toThrow();
    expect(await store.runs.traffic('r')).toEqual({ requests: 0, bytes: 0 });
    expect((await collect(store.records.of('r'))).flat()).toEqual([]);
    expect(await store.frontier.next(held, 9)).toEqual([entry]);
  });

  test('a lease that has passed to another commits no record, though its request is logged', async () => {
    const { store, lease } = await begun();
    const old = await lease(0);
    const [entry] = await store.frontier.next(old, 1);
    expect(await lease(99)).toBeUndefined();
    const current = await lease(100);
    expect(await store.frontier.commit(old, visitOf(entry, 'late', { records: [record('x')] }))).toBe(false);
    expect(await store.frontier.next(old, 1)).toEqual([]);
    expect(await store.frontier.commit(current, visitOf(entry, 'f', { records: [record('x')] }))).toBe(true);
    expect((await collect(store.records.of('r'))).flat()).toHaveLength(1);
    expect((await store.runs.traffic('r')).requests).toBe(2);
  });

  test('records come back whole and in order, however many and whatever their text', async () => {
    const { store, lease } = await begun();
    const held = await lease(0);
    const [entry] = await store.frontier.next(held, 1);
    const records = Array.from({ length: 512 }, (_, index) => record(`id${index}`, { text: `a\0'b\ud800${index}` }));
    await store.frontier.commit(held, visitOf(entry, 'f', { records }));
    expect((await collect(store.records.of('r'))).flat().map(({ data }) => data)).toEqual(
      records.map(({ data }) => data),
    );
  });
});

test('a body is stored once, in chunks, and comes back as it was', async () => {
  const { folder, store } = await begun();
  const bodies = [Buffer.alloc(0), randomBytes(2.5 * 1024 * 1024)];
  for (const [index, bytes] of [...bodies, ...bodies].entries()) {
    const fetch = fetchOf(`f${index}`, bytes);
    await store.memory.remember({ fetch });
    expect(bytes.equals(await store.memory.raw(fetch.raw.hash))).toBe(true);
  }
  expect(await store.memory.raw('unknown')).toBeUndefined();
  expect(query(folder, 'SELECT count(*) AS chunks FROM chunks')).toEqual([{ chunks: 3 }]);
});

test.each([
  [
    'a newer format',
    async (folder) => {
      await (await openStore(folder, { create: true })).close();
      query(folder, 'PRAGMA user_version = 99');
    },
    /newer mannerly/,
  ],
  ["another program's database", (folder) => query(folder, 'CREATE TABLE theirs (a)'), /another program's/],
  [
    'a file that is no database',
    (folder) => writeFileSync(join(folder, 'store.sqlite'), 'words '.repeat(999)),
    /damaged, or is no store/,
  ],
])('%s is refused and left untouched', async (_, prepare, message) => {
  const folder = scratch();
  await prepare(folder);
  const before = readFileSync(join(folder, 'store.sqlite'));
  await expect(openStore(folder, { create: true })).rejects.toMatchObject({
    code: 'bad-store',
    message: expect.stringMatching(message),
  });
  expect(readFileSync(join(folder, 'store.sqlite')).equals(before)).toBe(true);
});
