// What the engine runs. A plan compiles to this, so there is one engine whatever the job was written as.
import type { GateRequest, HeaderMap } from '../gate/index.ts';
import type { NewRecord, NewRun, Skip, Tally } from '../store/index.ts';

/** Why a URL gave no page. docs/runs.md explains each. */
export type SkipReason =
  | 'disallowed'
  | 'refused'
  | 'login'
  | 'failed'
  | 'dead'
  | 'too-large'
  | 'private-address'
  | 'not-html'
  | 'nofollow'
  | 'excluded'
  | 'off-site'
  | 'depth'
  | 'limit';

export const skipped = (reason: SkipReason, detail?: string): Skip => ({ reason, detail });

/** A successful answer. */
export interface Fetched {
  url: URL;
  headers: HeaderMap;
  /** Absent if the source did not want it. */
  body: Uint8Array | undefined;
}

/** What a source makes of a page. It is plain data. */
export interface Harvest {
  records: Omit<NewRecord, 'id'>[];
  links: { url: string; host: string; skip?: Skip | undefined }[];
  tallies: Omit<Tally, 'source'>[];
}

/** A source says what it wants. It never schedules, and never touches the network or the store. */
export interface JobSource {
  name: string;
  start: URL[];
  limits: { pages: number; depth: number; bytes: number };
  requestFor(url: URL): GateRequest;
  /** Why a redirect to this URL is not to be followed, if it is not. */
  barsRedirect(to: URL): Skip | undefined;
  read(page: Fetched): Harvest | Skip;
}

export interface Job extends Pick<NewRun, 'name' | 'fingerprint' | 'definition' | 'layout'> {
  sources: JobSource[];
}
