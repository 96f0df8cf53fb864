import { extname } from 'node:path';
import { MannerlyError } from '../errors.ts';
import { didYouMean } from '../nearest.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { listed } from '../wording.ts';
import { layoutOf } from './columns.ts';
import { csvOf } from './csv.ts';
import { jsonLinesOf } from './jsonl.ts';
import { type RecordOptions, recordsOf } from './records.ts';

const WRITERS = { jsonl: jsonLinesOf, csv: csvOf };
const FORMATS = Object.keys(WRITERS);
const PIECE = 64 * 1024;

export type Format = keyof typeof WRITERS;

/** The format that is named, else the one that the file's name ends in, else JSON Lines. */
export function formatFor(named: string | undefined, file: string | undefined): Format {
  const word = (named ?? extname(file ?? '').slice(1)).toLowerCase();
  if (word === '' || word === 'ndjson') return 'jsonl';
  if (FORMATS.includes(word)) return word as Format;
  const subject = named === undefined ? `The ending of ${file}` : `"${named}"`;
  throw new MannerlyError(
    'bad-usage',
    `${subject} names no format that mannerly writes. Use ${listed(FORMATS, 'or')}.${didYouMean(word, FORMATS)}`,
  );
}

/** A run in a format, in pieces that are worth a write each. */
export async function* exportOf(
  store: Store,
  run: StoredRun,
  format: Format,
  options: RecordOptions,
): AsyncGenerator<string> {
  let piece = '';
  for await (const text of WRITERS[format](recordsOf(store, run, options), () => layoutOf(store, run))) {
    piece += text;
    if (piece.length < PIECE) continue;
    yield piece;
    piece = '';
  }
  if (piece) yield piece;
}
