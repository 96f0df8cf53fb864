import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { RawCopy } from '../../gate/index.ts';
import type { Database } from './database.ts';

const CHUNK = 1024 * 1024;
/** Brotli's default quality takes some hundred times as long. */
const FAST = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** Stores a body unless it is there already, and gives its row. */
export function keepRaw(db: Database, { hash, bytes }: RawCopy): number {
  const known = db.get<{ id: number }>('SELECT id FROM raws WHERE hash = ?', hash);
  if (known) return known.id;
  const id =
    db.get<{ id: number }>('INSERT INTO raws (hash, size) VALUES (?, ?) RETURNING id', hash, bytes.length)?.id ?? 0;
  for (let at = 0; at < bytes.length; at += CHUNK) {
    db.run(
      'INSERT INTO chunks (raw, seq, data) VALUES (?, ?, ?)',
      id,
      at / CHUNK,
      brotliCompressSync(bytes.subarray(at, at + CHUNK), FAST),
    );
  }
  return id;
}

export function readRaw(db: Database, hash: string): Uint8Array | undefined {
  const chunks = db.all<{ data: Uint8Array | null }>(
    'SELECT data FROM raws LEFT JOIN chunks ON chunks.raw = raws.id WHERE hash = ? ORDER BY seq',
    hash,
  );
  return chunks.length === 0
    ? undefined
    : Buffer.concat(chunks.flatMap(({ data }) => (data ? [brotliDecompressSync(data)] : [])));
}
