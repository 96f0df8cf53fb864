import { pipeline, Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { FetchError } from './errors.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

type Chunks = AsyncIterable<Uint8Array>;

const MOST_LAYERS = 3;
const chunkSize = 64 * 1024;

/** Goes by the first bytes where servers are known to mislabel. */
function decoderFor(coding: string, [a = 0, b = 0]: Uint8Array): Transform | undefined {
  if (coding === 'br') return createBrotliDecompress({ chunkSize });
  if (a === 0x1f && b === 0x8b) return createGunzip({ chunkSize });
  if (coding !== 'deflate') return undefined;
  const hasZlibHeader = (a & 0x0f) === 8 && (a * 256 + b) % 31 === 0;
  return hasZlibHeader ? createInflate({ chunkSize }) : createInflateRaw({ chunkSize });
}

async function* undone(chunks: Chunks, coding: string): Chunks {
  const rest = chunks[Symbol.asyncIterator]();
  let start: Uint8Array = new Uint8Array();
  while (start.length < 2) {
    const { done, value } = await rest.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  if (start.length === 0) return;
  async function* whole(): Chunks {
    yield start;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  const decoder = decoderFor(coding, start);
  // An error on either side comes out of the decoder.
  yield* decoder ? pipeline(Readable.from(whole(), { highWaterMark: 1 }), decoder, () => undefined) : whole();
}

/** Undoes a Content-Encoding piece by piece, so that a reader who stops early has paid for no more. */
export function decompressed(chunks: Chunks, contentEncoding: string | undefined, url: URL): Chunks {
  // Like browsers, pass over words that are no coding, such as `utf-8` or `none`.
  const codings = contentEncoding?.toLowerCase().match(/\b(?:gzip|deflate|br|zstd|compress)\b/g) ?? [];
  if (codings.length > MOST_LAYERS || codings.some((coding) => !ACCEPT_ENCODING.includes(coding))) {
    throw new FetchError(
      'bad-response',
      url,
      `its Content-Encoding is "${contentEncoding?.slice(0, 60)}", which we did not ask for`,
    );
  }
  return [...codings].reverse().reduce(undone, chunks);
}
