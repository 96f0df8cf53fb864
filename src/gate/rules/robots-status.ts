import { DAY, HOUR } from '../../clock.ts';
import type { RobotsMemo } from '../memory.ts';

/** RFC 9309 §2.4. */
export const ROBOTS_LIFETIME = DAY;

/** A site that asks for a day between requests can only be asked for a page by a file that is a day old. */
export const graceFor = (crawlDelay: number): number => (crawlDelay > ROBOTS_LIFETIME - HOUR ? crawlDelay : 0);

/** RFC 9309 §2.3.1: a missing file allows everything, but a failing server is not permission. */
export function readingOf(status: number): 'parse' | 'missing' | 'failing' {
  if (status === 429 || status >= 500) return 'failing';
  return status >= 300 ? 'missing' : 'parse';
}

/** What stands in for a file that cannot be read (§2.3.1.4). An earlier 404 is no copy to go by. */
export function standInFor({ good, failingSince }: RobotsMemo, now: number): 'last-copy' | 'missing' | 'nothing' {
  if (good?.raw) return 'last-copy';
  return failingSince !== null && now - failingSince >= 30 * DAY ? 'missing' : 'nothing';
}
