import { sizeOf } from '../../wording.ts';
import { FetchError } from '../errors.ts';

export const PAGE_LIMIT = 32 * 1024 * 1024;
export const STREAM_LIMIT = 4 * 1024 ** 3;
export const URL_LIMIT = 8 * 1024;

export function checkUrl(url: URL): void {
  const refuse = (reason: string): never => {
    throw new FetchError('bad-url', url, reason);
  };
  if (url.protocol !== 'http:' && url.protocol !== 'https:') refuse('it is neither http nor https');
  if (url.href.length > URL_LIMIT) refuse(`the URL is longer than ${sizeOf(URL_LIMIT)}, which is the limit`);
}

export const tooLarge = (url: URL, limit: number): FetchError =>
  new FetchError('too-large', url, `its body is over ${sizeOf(limit)}, which is the limit`);
