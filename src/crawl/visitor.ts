import { createHash } from 'node:crypto';
import {
  FetchError,
  type Gate,
  type GateRequest,
  isPassing,
  isRedirect,
  isSuccess,
  nextHop,
  RefusedError,
  type Reply,
  sendsToLogin,
  TRIES,
  URL_LIMIT,
} from '../gate/index.ts';
import type { Entry, Offer, Store, Tally, Visit } from '../store/index.ts';
import { clipped, sizeOf } from '../wording.ts';
import { type Harvest, type JobSource, skipped } from './job.ts';
import { tally } from './tallies.ts';

type Outcome = Pick<Visit, 'skip' | 'redirect' | 'records' | 'offers'> & { tallies?: Omit<Tally, 'source'>[] };

const RECORD_LIMIT = 16 * 1024 * 1024;

/** Turns one entry of the frontier into all that comes of it. It commits nothing. */
export class Visitor {
  readonly #run: string;
  readonly #gate: Gate;
  readonly #store: Store;
  readonly #sources: JobSource[];

  constructor(run: string, gate: Gate, store: Store, sources: JobSource[]) {
    this.#run = run;
    this.#gate = gate;
    this.#store = store;
    this.#sources = sources;
  }

  /** @throws {RefusedError | FetchError} when the fault is the whole host's. The entry then goes on waiting. */
  async visit(entry: Entry, source: JobSource): Promise<Visit> {
    const request = source.requestFor(new URL(entry.url));
    let reply: Reply;
    try {
      reply = (await this.#answeredBefore(entry, request)) ?? (await this.#gate.request(request));
    } catch (error) {
      return { entry, skip: skipFor(error) };
    }
    const { tallies = [], ...outcome } = this.#outcomeOf(reply, request.url, entry, source);
    const saved =
      reply.via === 'network'
        ? []
        : [tally(reply.via === 'cache' ? 'fresh' : 'revalidated', 1), tally('bytesSaved', reply.body?.length ?? 0)];
    return {
      ...outcome,
      entry,
      evidence: reply.evidence,
      origin: reply.origin,
      tallies: [...tallies, ...saved].filter(({ count }) => count > 0).map((one) => ({ ...one, source: source.name })),
    };
  }

  /** Sources that would send the same request share its answer, whatever the cache may do with it. */
  async #answeredBefore(entry: Entry, request: GateRequest): Promise<Reply | undefined> {
    if (this.#sources.length === 1 || entry.redirects?.cookieWasSet) return undefined;
    const asked = (one: GateRequest | undefined): string => JSON.stringify(one?.headers);
    const answer = (await this.#store.frontier.earlierAnswers(this.#run, entry.url)).find(
      (earlier) =>
        earlier.raw &&
        asked(this.#sources.find(({ name }) => name === earlier.source)?.requestFor(request.url)) === asked(request),
    );
    const body = answer?.raw ? await this.#store.memory.raw(answer.raw) : undefined;
    if (!answer || !body || body.length > (request.limit ?? Infinity)) return undefined;
    const { status, headers, fetch, fetchedAt, revalidatedAt, raw } = answer;
    return { status, statusText: '', headers, body, via: 'cache', origin: { fetch, fetchedAt, revalidatedAt, raw } };
  }

  #outcomeOf(reply: Reply, url: URL, entry: Entry, source: JobSource): Outcome {
    if (isRedirect(reply.status)) return redirected(reply, url, entry, source);
    if (!isSuccess(reply.status)) return { skip: skipForStatus(reply.status) };
    const harvest = source.read({ url, headers: reply.headers, body: reply.body });
    if ('reason' in harvest) return { skip: harvest };
    if (harvest.records.some(({ values }) => Buffer.byteLength(JSON.stringify(values)) > RECORD_LIMIT)) {
      return { skip: skipped('too-large', `one of its records is over ${sizeOf(RECORD_LIMIT)}, which is the limit`) };
    }
    const idOf = (position: number): string =>
      createHash('sha256')
        .update(JSON.stringify([this.#run, source.name, entry.url, position]))
        .digest('hex')
        .slice(0, 16);
    return {
      records: harvest.records.map((record, position) => ({ ...record, id: idOf(position) })),
      offers: harvest.links.map((link) => offerOf(link, entry, source)),
      tallies: [
        tally('pages', 1),
        tally('bytes', reply.body?.length ?? 0),
        tally('records', harvest.records.length),
        ...harvest.tallies,
      ],
    };
  }
}

function offerOf({ url, host, skip }: Harvest['links'][number], from: Entry, source: JobSource): Offer {
  const offer = { source: source.name, url, host, depth: from.depth + 1, referrer: from.url, skip };
  if (url.length > URL_LIMIT) {
    return {
      ...offer,
      url: clipped(url, 200),
      skip: skip ?? skipped('too-large', `the URL is over ${sizeOf(URL_LIMIT)}, which is the limit`),
    };
  }
  return !skip && offer.depth > source.limits.depth ? { ...offer, skip: skipped('depth') } : offer;
}

/** The next hop goes through the frontier like any URL, so a page that two ways lead to is asked for once. */
function redirected(reply: Reply, url: URL, entry: Entry, source: JobSource): Outcome {
  const { chain = [], cookieWasSet: before = false } = entry.redirects ?? {};
  const cookieWasSet = before || !!reply.headers['set-cookie'];
  const to = nextHop(chain, url, reply, cookieWasSet);
  if (to instanceof FetchError) return { skip: skipped('dead', to.reason) };
  const leadsTo = `it redirects to ${clipped(to.href, 200)}`;
  if (sendsToLogin(url, to)) return { skip: skipped('login', leadsTo) };
  const barred = source.barsRedirect(to);
  if (barred) return { skip: { ...barred, detail: leadsTo } };
  const redirects = { chain: [...chain, entry.url], cookieWasSet };
  const offer = {
    source: source.name,
    url: to.href,
    host: to.hostname,
    depth: entry.depth,
    referrer: entry.referrer,
    redirects,
  };
  return { redirect: { offer, ifLoop: skipped('dead', `${leadsTo}, in a loop`) } };
}

function skipForStatus(status: number): Visit['skip'] {
  if (status === 401 || status === 403) return skipped('refused', `it answered ${status}`);
  if (!isPassing(status, undefined)) return skipped('dead', `it answered ${status}`);
  // A 500 is a broken page. These say that a good one can't be had just now.
  const isUnavailable = [408, 429, 502, 503, 504].includes(status);
  return { ...skipped(isUnavailable ? 'failed' : 'dead', `it answered ${status}, ${TRIES} times`), retry: true };
}

function skipFor(error: unknown): Visit['skip'] {
  if (error instanceof RefusedError && (error.code === 'disallowed' || error.code === 'private-address')) {
    return skipped(error.code, error.reason);
  }
  if (!(error instanceof FetchError) || error.code === 'unreachable') throw error;
  if (error.code === 'too-large' || error.code === 'bad-url') return skipped('too-large', error.reason);
  return {
    ...skipped('failed', isPassing(undefined, error.code) ? `${error.reason}, ${TRIES} times` : error.reason),
    retry: true,
  };
}
