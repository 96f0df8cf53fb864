import { momentOf } from '../../wording.ts';
import { RefusedError } from '../errors.ts';
import type { HostState } from '../memory.ts';
import { isLogin, sendsToLogin } from './login.ts';
import { LONGEST_STAY } from './retry-after.ts';

const IN_A_ROW = 5;

export interface Answer {
  fetch: string;
  url: URL;
  status: number;
  /** Where it redirects to. */
  location: URL | null;
  challenge: string | undefined;
  /** What robots.txt answers says nothing about the pages, unless it is a challenge. */
  isRobots: boolean;
}

/** Counts the site's refusals, and blocks the host once they are an answer. */
export function afterAnswer(
  state: HostState,
  { fetch, url, status, location, challenge, isRobots }: Answer,
  now: number,
): HostState {
  const blocked = (seen: string): HostState => ({ ...state, block: state.block ?? { at: now, seen, fetch } });
  if (challenge) return blocked(`${url.href} answered ${status} with ${challenge}`);
  if (isRobots || isLogin(url)) return state;
  if (status === 401 || status === 403) {
    const refusals = (state.refusals ?? 0) + 1;
    return refusals < IN_A_ROW
      ? { ...state, refusals }
      : blocked(`${refusals} requests in a row were refused, the last with ${status} for ${url.href}`);
  }
  if (location && sendsToLogin(url, location)) {
    const logins = (state.logins ?? 0) + 1;
    return logins < IN_A_ROW
      ? { ...state, logins }
      : blocked(`${logins} pages in a row led to the login at ${location.origin}${location.pathname}`);
  }
  // A redirect or a failing server lets nobody in, so it does not break a row.
  return location || status === 429 || status >= 500 ? state : { ...state, refusals: 0, logins: 0 };
}

export function refuseIfBlocked({ block }: HostState, url: URL): void {
  if (!block) return;
  throw new RefusedError('blocked', url, `${url.hostname} has blocked us since ${momentOf(block.at)}: ${block.seen}`, {
    mend: `Ask the site's owner for access, or for a feed. If they agree: mannerly unblock ${url.hostname} --reason "…"`,
  });
}

/** Lifts a block, or a Retry-After so long that it amounts to one. `lifted` says which; nothing else is forgotten. */
export function unblocked(state: HostState, now: number): { state?: HostState; lifted?: string } {
  const endless = state.quiet && state.quiet.until - now > LONGEST_STAY ? state.quiet : undefined;
  const lifted = state.block?.seen ?? (endless && `${endless.why}, until ${momentOf(endless.until)}`);
  if (lifted === undefined) return {};
  return {
    lifted,
    state: { ...state, block: undefined, refusals: 0, logins: 0, quiet: endless ? undefined : state.quiet },
  };
}
