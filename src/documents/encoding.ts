import { isUtf8 } from 'node:buffer';
import { lazy } from '../lazy.ts';

export const encodings = lazy<typeof import('@exodus/bytes/encoding.js')>('@exodus/bytes/encoding.js');
const sniffing = lazy<typeof import('encoding-sniffer/sniffer')>('encoding-sniffer/sniffer');

export interface Decoded {
  text: string;
  /** The encoding's WHATWG name, in lower case. */
  encoding: string;
}

/** Browsers look at 1 KiB, but start again when the parser meets a later declaration. */
const DECLARATION_WITHIN = 64 * 1024;

export const charsetIn = (contentType: string): string | undefined =>
  /;\s*charset\s*=\s*["']?([^"';,\s]+)/i.exec(contentType)?.[1];

/**
 * Decodes a page in the HTML standard's order: its byte order mark, the Content-Type header, a `<meta>`.
 * A page that declares nothing is UTF-8 if it is valid as such, and windows-1252 otherwise.
 */
export function decodeHtml(bytes: Uint8Array, contentType = ''): Decoded {
  const sniffer = new (sniffing().Sniffer)({
    maxBytes: DECLARATION_WITHIN,
    transportLayerEncodingLabel: charsetIn(contentType),
  });
  sniffer.write(bytes);
  const label = sniffer.resultType === sniffing().ResultType.DEFAULT && isUtf8(bytes) ? 'utf-8' : sniffer.encoding;
  const encoding = encodings().normalizeEncoding(label) ?? 'windows-1252';
  return { text: encodings().legacyHookDecode(bytes, encoding), encoding };
}
