// What every store does, in the domain's words. Times are milliseconds since 1970.
import type { Evidence, HeaderMap, Holder, HostState, Memory, Spool } from '../gate/index.ts';
import type { Forgotten } from './forgotten.ts';

/** What an export needs to know of a source, as it was when the run began. */
export interface SourceLayout {
  name: string;
  /** Its records are made by code, and may have any fields. */
  isOpen?: boolean;
  fields: { name: string; rule: string; type: string; many: boolean; personal: boolean }[];
}

export interface NewRun {
  id: string;
  /** The plan's name. */
  name: string;
  /** A run is resumed only by a plan with the same fingerprint. */
  fingerprint: string;
  /** The plan as it may be stored. It is kept again at each resumption, since its pace may have changed. */
  definition: unknown;
  layout: SourceLayout[];
  startedAt: number;
  /** How long after its start the run's data is kept. Null is until it is deleted by hand. */
  keepFor?: number | null;
}

export interface StoredRun extends NewRun {
  /** How it last ended. Null while it is under way, and after a crash. */
  outcome: string | null;
  /** Null for as long as it can be resumed. */
  finishedAt: number | null;
}

/** What a source is to do with a URL, where that is not its usual reading. */
export interface Task {
  callback: string;
  data?: unknown;
}

/**
 * A URL that is offered to the frontier. A run takes each once for each source and task.
 * A callback that leads back to itself could make new data for ever, so then a URL that it has had at a lesser depth is left.
 */
export interface Offer {
  source: string;
  url: string;
  host: string;
  task?: Task | undefined;
  /** The callbacks that led here. */
  lineage?: string[] | undefined;
  /** Links from a start URL. A redirect adds none. */
  depth: number;
  /** The page that linked to it. Null for a start URL, and for where one redirects. */
  referrer: string | null;
  /** The redirects that led here, and whether one of them set a cookie. */
  redirects?: { chain: string[]; cookieWasSet: boolean } | undefined;
  /** It is only noted, and not visited. An offer without this may still follow. */
  skip?: Skip | undefined;
}

export interface Skip {
  reason: string;
  detail?: string | undefined;
}

/** How much of a feed is committed: the items that were read, and the records that came of them. */
export interface Progress {
  items: number;
  records: number;
}

/** A URL that waits in the frontier. */
export interface Entry extends Omit<Offer, 'skip'> {
  id: number;
  done?: Progress | undefined;
}

/** The right to work through one host's part of a run's frontier. */
export interface Lease {
  run: string;
  host: string;
  /** Rises with each lease of the host. A commit with an older one is turned away. */
  token: number;
}

export interface NewRecord {
  id: string;
  /** The values of the source's `key` fields. */
  key: unknown[] | null;
  /** Among the records that are kept from its document. */
  position: number;
  /** Its values, as JSON. */
  data: string;
  problems: unknown[];
  /** What made it, for an open source. */
  rule?: string | undefined;
}

/** Adds to a counter of the run. The first example that is given stays. */
export interface Tally {
  source: string;
  name: string;
  count: number;
  example?: unknown;
}

/** All that comes of one entry, or of one part of a feed. It is committed whole or not at all. */
export interface Visit {
  entry: Entry;
  /** More is to come, and the entry goes on waiting with this much done. */
  done?: Progress | undefined;
  evidence?: Evidence | undefined;
  /** The fetch that brought the bytes, in this run or an earlier one. */
  origin?: { fetch: string; revalidatedAt: number | null } | undefined;
  /** Why it gave no page. With `retry`, the run's next resumption gives it one more visit. */
  skip?: (Skip & { retry?: boolean }) | undefined;
  /** The next hop, which is visited before any link. If it closes a loop with earlier redirects, the entry is skipped instead. */
  redirect?: { offer: Offer; ifLoop: Skip };
  /** Only the hash of its raw copy is kept, since that holds what is not to be collected. */
  withholdsRaw?: 'forgotten' | 'reserved' | undefined;
  records?: NewRecord[];
  offers?: Offer[];
  tallies?: Tally[];
}

/** What the run has got for a URL already. */
export interface EarlierAnswer {
  entry: number;
  source: string;
  size: number;
  fetch: string;
  fetchedAt: number;
  revalidatedAt: number | null;
  status: number;
  headers: HeaderMap;
  raw: string | null;
}

export interface StoredRecord {
  id: string;
  source: string;
  values: Record<string, unknown>;
  problems: unknown[];
  rule: string | null;
  url: string;
  fetchedAt: number;
  revalidatedAt: number | null;
  status: number;
  raw: string;
}

export interface SkipGroup {
  source: string;
  reason: string;
  /** They are start URLs, or where those redirect. */
  atStart: boolean;
  count: number;
  examples: { url: string; detail: string | null; referrer: string | null }[];
}

export interface Runs {
  /** Joins the plan's unfinished run, or begins `fresh`. An unfinished run that is not joined is closed as `replaced`. */
  open(fresh: NewRun, starts: Offer[], restart: boolean): Promise<{ run: StoredRun; replaced?: StoredRun }>;
  /** Notes the outcome, unless the run is finished already, and gives the one that stands. It is finished if nothing waits. */
  close(id: string, outcome: string, now: number): Promise<string>;
  /** The newest first. */
  list(name?: string): Promise<StoredRun[]>;
  tallies(id: string): Promise<Tally[]>;
  traffic(id: string): Promise<{ requests: number; bytes: number }>;
  /** Notes the robots.txt that the run obeys at an origin, by its fetch. */
  noteRobots(id: string, origin: string, fetch: string): Promise<void>;
  /** The last one at each origin. `raw` is null where there was no file. */
  robots(id: string): Promise<{ origin: string; raw: string | null }[]>;
  /** In the order that they were committed. */
  records(id: string): AsyncIterable<StoredRecord>;
}

export interface Frontier {
  /** Leases hosts that have entries waiting, and no lease that still runs. */
  lease(
    run: string,
    holder: Holder,
    terms: { now: number; until: number; most: number; except: string[] },
  ): Promise<Lease[]>;
  leases(run: string): Promise<(Lease & { holder: Holder })[]>;
  renew(leases: Lease[], until: number): Promise<void>;
  release(lease: Lease): Promise<void>;
  /** Breadth first. Nothing, once the lease has passed to another. */
  next(lease: Lease, most: number): Promise<Entry[]>;
  /** False if the lease has passed to another. Then only the evidence is kept, since the request was made. */
  commit(lease: Lease, visit: Visit): Promise<boolean>;
  earlierAnswers(run: string, url: string): Promise<EarlierAnswer[]>;
  /** Skips all that waits for a source on the leased host. */
  skipRest(lease: Lease, source: string, skip: Skip): Promise<void>;
  /** How many entries wait, for each host that has any. */
  waiting(run: string): Promise<{ host: string; count: number }[]>;
  /** The URLs at an origin that the run has asked for, or would have. */
  urls(run: string, origin: string): AsyncIterable<string>;
  skipped(run: string): Promise<SkipGroup[]>;
}

/** Raw copies that are too large to hold. */
export interface Raws {
  spool(): Spool;
  chunks(hash: string): AsyncIterable<Uint8Array>;
}

export interface Forgot {
  records: number;
  rawCopies: number;
  /** The records, of any plan, that were not meant and still hold it. */
  left: number;
}

export interface Purged {
  runs: number;
  records: number;
  rawCopies: number;
}

/** What a plan is to forget: a page, or the records that have a value in a field. */
export type Forgetting = { url: string } | { field: string; value: string };

/** Each deletion is logged without the data. */
export interface Deletion {
  /** Deletes what has been kept for its time, but for the raw copies that a living run needs. */
  purge(now: number, dryRun: boolean): Promise<Purged>;
  forget(plan: string, what: Forgetting, now: number, dryRun: boolean): Promise<Forgot>;
  /** Clears what has been deleted from the store's files. False if another process is in the way; a later call tries again. */
  scrub(): Promise<boolean>;
  forgotten(plan: string): Promise<Forgotten>;
}

export interface Store {
  readonly deletion: Deletion;
  readonly raws: Raws;
  readonly memory: Memory;
  readonly runs: Runs;
  readonly frontier: Frontier;
  /** Changes a host, and logs the reason in the same transaction if anything was `lifted`. */
  unblock(
    host: string,
    reason: string,
    now: number,
    lift: (state: HostState) => { state?: HostState; lifted?: string },
  ): Promise<string | undefined>;
  close(): Promise<void>;
}
