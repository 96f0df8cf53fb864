// RFC 9111 §3 and §4.1: which answers are kept for reuse, and which requests they fit.
import { createHash } from 'node:crypto';
import { type HeaderMap, header } from '../headers.ts';
import type { Copy } from '../memory.ts';
import { credentialsIn } from './credentials.ts';
import { directivesOf, guessedLifetime, HEURISTICALLY_CACHEABLE, statedLifetime } from './freshness.ts';
import { conditionsFor } from './validation.ts';

const varyOf = (headers: HeaderMap): string[] =>
  header(headers, 'vary')
    ?.toLowerCase()
    .match(/[^\s,]+/g) ?? [];

/** A digest of what the answer varies by, and of the caller's credentials. No value can be read back from it. */
export function variantOf(answer: HeaderMap, sent: Record<string, string>, callers: Record<string, string>): string {
  // The copy is decoded, and we always accept the same encodings.
  const names = [...new Set([...varyOf(answer), ...credentialsIn(callers)])].filter(
    (name) => name !== 'accept-encoding',
  );
  if (names.length === 0) return '';
  const values = names
    .sort()
    .map((name) => [name, Object.hasOwn(sent, name) ? sent[name]?.replace(/\s*,\s*/g, ',') : null]);
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);
}

export function isWorthKeeping(copy: Copy, sent: HeaderMap): boolean {
  const { status, headers } = copy;
  if (directivesOf(headers).has('no-store') || directivesOf(sent).has('no-store') || varyOf(headers).includes('*'))
    return false;
  const stated = statedLifetime(copy);
  const isCacheable = HEURISTICALLY_CACHEABLE.has(status) || ([302, 303, 307].includes(status) && stated !== undefined);
  return isCacheable && ((stated ?? guessedLifetime(copy)) > 0 || Object.keys(conditionsFor(copy)).length > 0);
}
