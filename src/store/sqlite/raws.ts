import { createHash } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants, createBrotliDecompress } from 'node:zlib';
import { DAY } from '../../clock.ts';
import { MannerlyError } from '../../errors.ts';
import type { RawCopy, Spool } from '../../gate/index.ts';
import { newId } from '../../ids.ts';
import type { Raws } from '../store.ts';
import type { Database } from './database.ts';

const CHUNK = 1024 * 1024;
/** Brotli's default quality takes some hundred times as long. */
const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

const idOf = (db: Database, hash: string): number | undefined =>
  db.get<{ id: number }>('SELECT id FROM raws WHERE hash = ?', hash)?.id;

const addRaw = (db: Database, hash: string, size: number): number =>
  db.get<{ id: number }>('INSERT INTO raws (hash, size) VALUES (?, ?) RETURNING id', hash, size)?.id ?? 0;

const addChunk = (db: Database, raw: number, seq: number, bytes: Uint8Array): number =>
  db.run('INSERT INTO chunks (raw, seq, data) VALUES (?, ?, ?)', raw, seq, brotliCompressSync(bytes, FAST));

/** Whether the copy had been erased, and so needs its chunks again. */
const revive = (db: Database, id: number): boolean =>
  db.run('UPDATE raws SET erased = 0 WHERE id = ? AND erased', id) > 0;

/** Stores a body unless it is there already, and gives its row. */
export function keepRaw(db: Database, { hash, size, bytes }: RawCopy): number {
  const known = idOf(db, hash);
  if (known && (!bytes || !revive(db, known))) return known;
  const id = known ?? addRaw(db, hash, size);
  if (!bytes) return id;
  for (let at = 0; at < size; at += CHUNK) addChunk(db, id, at / CHUNK, bytes.subarray(at, at + CHUNK));
  return id;
}

/** Deletes a raw copy's bytes and what the cache knows of it. Its hash stays. Gives whether it had any bytes. */
export function eraseRaw(db: Database, hash: string, forGood: boolean): boolean {
  db.run('DELETE FROM copies WHERE url IN (SELECT url FROM fetches JOIN raws ON raws.id = raw WHERE hash = ?)', hash);
  db.run('UPDATE raws SET erased = 1, barred = max(barred, ?) WHERE hash = ?', Number(forGood), hash);
  return db.run('DELETE FROM chunks WHERE raw = ?', idOf(db, hash) ?? null) > 0;
}

/** Writes under a name of its own, and takes the hash as its name at the end. */
function spool(db: Database): Spool {
  const name = `spool:${Date.now()}:${newId()}`;
  const hash = createHash('sha256');
  const chunk = Buffer.allocUnsafe(CHUNK);
  let size = 0;
  // The evidence of the fetch follows, and its sync covers these too.
  const write = <Result>(work: () => Result): Promise<Result> => db.write(work, { durable: false });
  const flush = (length: number): Promise<unknown> =>
    write(() => {
      // What a crash has left.
      if (size === length) db.run("DELETE FROM raws WHERE hash > 'spool:' AND hash < ?", `spool:${Date.now() - DAY}`);
      return addChunk(db, idOf(db, name) ?? addRaw(db, name, 0), (size - length) / CHUNK, chunk.subarray(0, length));
    });
  const discard = (): number => db.run('DELETE FROM raws WHERE hash = ?', name);
  return {
    async write(bytes) {
      hash.update(bytes);
      for (let rest = bytes; rest.length > 0; ) {
        const piece = rest.subarray(0, CHUNK - (size % CHUNK));
        chunk.set(piece, size % CHUNK);
        size += piece.length;
        rest = rest.subarray(piece.length);
        if (size % CHUNK === 0) await flush(CHUNK);
      }
    },
    async finish() {
      if (size % CHUNK > 0) await flush(size % CHUNK);
      const raw = { hash: hash.digest('hex'), size };
      await write(() => {
        const known = idOf(db, raw.hash);
        if (!known) return db.run('UPDATE raws SET hash = ?, size = ? WHERE hash = ?', raw.hash, size, name);
        if (revive(db, known)) db.run('UPDATE chunks SET raw = ? WHERE raw = ?', known, idOf(db, name) ?? null);
        return discard();
      });
      return raw;
    },
    discard: async () => void (await write(discard)),
  };
}

async function* chunks(db: Database, hash: string): AsyncIterable<Uint8Array> {
  const raw = db.get<{ id: number; size: number }>('SELECT id, size FROM raws WHERE hash = ?', hash);
  for (let seq = 0; !raw || seq * CHUNK < raw.size; seq += 1) {
    const chunk = raw && db.get<{ data: Uint8Array }>('SELECT data FROM chunks WHERE raw = ? AND seq = ?', raw.id, seq);
    if (!chunk)
      throw new MannerlyError(
        'bad-store',
        `The store lacks the raw copy sha256:${hash}. Restore it from a backup, or name another with --store.`,
      );
    // In small pieces, which are freed at once. Whole chunks would pile up until the next full collection.
    yield* createBrotliDecompress({ chunkSize: 64 * 1024 }).end(chunk.data);
  }
}

export const sqliteRaws = (db: Database): Raws => ({ spool: () => spool(db), chunks: (hash) => chunks(db, hash) });

export function readRaw(db: Database, hash: string): Uint8Array | undefined {
  const chunks = db.all<{ data: Uint8Array | null }>(
    'SELECT data FROM raws LEFT JOIN chunks ON chunks.raw = raws.id WHERE hash = ? AND NOT erased ORDER BY seq',
    hash,
  );
  return chunks.length === 0
    ? undefined
    : Buffer.concat(chunks.flatMap(({ data }) => (data ? [brotliDecompressSync(data)] : [])));
}
