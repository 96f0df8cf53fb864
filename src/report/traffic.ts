import type { Paced } from '../audit/index.ts';

export interface Request {
  at: number;
  gap: number | undefined;
  leastGap: number;
  /** The site answered 429 or 5xx, or not at all. */
  isStrain: boolean;
}

/** Gathers what the report shows of a run's requests. */
export class Traffic {
  readonly byHost = new Map<string, Request[]>();
  /** Null is no answer. */
  readonly statuses = new Map<number | null, number>();
  userAgent: string | undefined;

  add = ({ fetch: { startedAt: at, status, requestHeaders }, host, gap, leastGap }: Paced): void => {
    const requests = this.byHost.get(host) ?? [];
    this.byHost.set(host, requests);
    // The first gap is to some other run, and may be months.
    requests.push({
      at,
      gap: requests.length > 0 ? gap : undefined,
      leastGap,
      isStrain: !status || status === 429 || status >= 500,
    });
    this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
    this.userAgent ??= String(requestHeaders['user-agent']);
  };
}
