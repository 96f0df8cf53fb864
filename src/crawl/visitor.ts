import { createHash } from 'node:crypto';
import { chunksOf } from '../documents/index.ts';
import { type GateRequest, isRedirect, isSuccess, type Reply } from '../gate/index.ts';
import { URL_LIMIT } from '../limits.ts';
import type { Entry, Forgotten, Offer, Skip, Store, StoredRun, Subject, Visit } from '../store/index.ts';
import { TRAP_KINDS, tally, withoutQuote } from '../store/index.ts';
import { linkHash } from '../urls.ts';
import { clipped, sizeOf } from '../wording.ts';
import { FROM_ROBOTS, type Harvest, type JobSource, type Lead, SITEMAP, skipped } from './job.ts';
import { afterDeferredTry, redirected, skipFor, skipForStatus, skipIfUnreachable } from './outcomes.ts';
import type { Readers } from './readers.ts';
import type { Site } from './site.ts';
import { replyOf } from './stored-site.ts';
import type { Traps } from './traps/traps.ts';

export interface VisitorOptions {
  run: StoredRun;
  site: Site;
  store: Store;
  readers: Readers;
  sources: JobSource[];
  token: string;
  forgotten: Forgotten;
}

/** Turns one entry of the frontier into all that comes of it. It commits nothing. */
export class Visitor {
  readonly #run: string;
  readonly #plan: string;
  readonly #traps: Map<JobSource, Traps | undefined>;
  readonly #site: Site;
  readonly #readers: Readers;
  readonly #store: Store;
  readonly #sources: JobSource[];
  readonly #token: string;
  readonly #forgotten: Forgotten;
  /** By origin, the fetch of the robots.txt that the run has on record. */
  readonly #obeyed = new Map<string, string>();
  /** The origins that have answered this process. */
  readonly #answering = new Set<string>();

  constructor({ run, site, store, readers, sources, token, forgotten }: VisitorOptions) {
    this.#run = run.id;
    this.#plan = run.name;
    this.#site = site;
    this.#store = store;
    this.#readers = readers;
    this.#sources = sources;
    this.#token = token;
    this.#forgotten = forgotten;
    this.#traps = new Map(sources.map((source) => [source, source.watchForTraps?.(run.startedAt)]));
  }

  /**
   * One visit for a page, and one for each part of a feed.
   * @throws {RefusedError | FetchError} when the fault is the whole host's. The entry then goes on waiting.
   */
  async *visit(entry: Entry, source: JobSource): AsyncGenerator<Visit> {
    const { task } = entry;
    const { isFeed, ...request } = source.requestFor(new URL(entry.url), entry);
    const { url } = request;
    if (this.#forgotten.hasUrl(entry.url)) return yield { entry, skip: skipped('forgotten') };
    const traps = this.#traps.get(source);
    const trap = entry.referrer && !entry.done && !task && traps?.ahead(url, entry.referrer);
    if (trap) {
      const name = JSON.stringify(['trap', trap] satisfies Subject);
      return yield {
        entry,
        skip: skipped('trap', TRAP_KINDS[trap]),
        tallies: [{ source: source.name, name, count: 1, example: { url: entry.url } }],
      };
    }
    let reply: Reply;
    try {
      this.#site.throwIfStopped();
      if (task?.callback === FROM_ROBOTS) {
        await this.#consultRobots(request, source);
        const { sitemaps } = (await this.#site.robotsOf(url, request.named)).robots;
        return yield { entry, offers: source.readRobots(sitemaps, url).map((lead) => offerOf(lead, entry, source)) };
      }
      const earlier = await this.#answeredBefore(entry, request);
      const reserved = earlier ? undefined : await this.#consultRobots(request, source);
      if (reserved) return yield { entry, skip: reserved };
      reply = earlier ?? (await this.#site.request({ ...request, spool: isFeed ? this.#store.raws.spool : undefined }));
    } catch (error) {
      const isElsewhere = task?.callback === SITEMAP && !request.named;
      const dead = (isElsewhere || !this.#isReliedOn(url, entry, source)) && skipIfUnreachable(error, isElsewhere);
      const putBack = afterDeferredTry(error, entry);
      if (!putBack) return yield { entry, skip: dead || skipFor(error) };
      yield putBack;
      if (putBack.skip) return;
      throw error;
    }
    if (reply.via !== 'cache') this.#answering.add(url.origin);

    const { via, origin, status } = reply;
    const isSaving = via !== 'network' && !entry.done;
    let first: { evidence?: Reply['evidence']; saved: Harvest['tallies'] } = {
      evidence: reply.evidence,
      saved: isSaving ? [tally(via === 'cache' ? 'fresh' : 'revalidated', 1), tally('bytesSaved', origin.size)] : [],
    };
    const visitOf = (outcome: Partial<Visit>, tallies: Harvest['tallies'] = []): Visit => {
      const { evidence, saved } = first;
      first = { saved: [] };
      const counted = [...tallies, ...saved]
        .filter(({ count }) => count > 0)
        .map((one) => ({ ...one, source: source.name }));
      return { ...outcome, entry, evidence, origin, tallies: counted };
    };
    if (isRedirect(status)) return yield visitOf(redirected(reply, url, entry, source));
    if (!isSuccess(status)) return yield visitOf({ skip: skipForStatus(status) });

    const { body, headers } = reply;
    const { raw } = origin;
    const chunks = body ? () => chunksOf(body) : raw ? () => this.#store.raws.chunks(raw) : undefined;
    const seed = JSON.stringify([this.#run, source.name, entry.url, task]);
    const fetched = {
      url,
      status,
      headers,
      task,
      chunks,
      bytes: body,
      isStart: entry.referrer === null,
      itemsDone: entry.done?.items ?? 0,
    };
    let position = entry.done?.records ?? 0;
    // What an earlier process left out of a half-read feed is not known here.
    let holdsForgotten = !!entry.done && this.#forgotten.hasValues;
    for await (const { items, records: found, leads, tallies: counted, end } of this.#readers.read(source, fetched)) {
      if (end?.movedTo)
        return yield visitOf(
          redirected({ ...reply, headers: { ...headers, location: end.movedTo } }, url, entry, source),
        );
      if (end?.sketch) traps?.learn(url, end.sketch);
      const records = found.filter(({ data }) => !this.#forgotten.hasRecord(data));
      holdsForgotten ||= records.length < found.length;
      const tallies = holdsForgotten ? counted.map(withoutQuote) : counted;
      const withheld = holdsForgotten ? 'forgotten' : end?.skip?.reason === 'reserved' ? 'reserved' : undefined;
      const text = withheld ? undefined : end?.indexed;
      const start = position;
      position += records.length;
      const outcome: Partial<Visit> = {
        records: records.map((record, index) => ({
          ...record,
          id: idOf(seed, start + index),
        })),
        offers: leads.map((lead) => offerOf(lead, entry, source)),
        links: end?.isPage ? leads.flatMap((lead) => (lead.skip ? [] : linkHash(lead.url.href))) : undefined,
        indexed: text && { ...text, plan: this.#plan, id: idOf(seed, -1) },
        ...(end ? { skip: end.skip, withholdsRaw: withheld } : { done: { items, records: position } }),
      };
      const read = end?.isPage ? [tally('pages', 1), tally('bytes', origin.size)] : [];
      yield visitOf(outcome, [
        ...read,
        tally('indexed', Number(!!text)),
        tally('records', records.length),
        tally('forgotten', found.length - records.length),
        ...tallies,
      ]);
      if (!end) this.#site.throwIfStopped();
    }
  }

  /** Whether silence from its origin is an outage to wait out, and not just a dead link. */
  #isReliedOn({ origin }: URL, { referrer }: Entry, source: JobSource): boolean {
    const isThere = (href: string): boolean => href.startsWith(`${origin}/`);
    return (
      referrer === null ||
      isThere(referrer) ||
      this.#answering.has(origin) ||
      source.start.some(({ url }) => isThere(url.href))
    );
  }

  /** Puts the robots.txt in force on record, and says if it reserves the URL against our purpose. */
  async #consultRobots({ url, named }: GateRequest, source: JobSource): Promise<Skip | undefined> {
    const { robots, fetch } = await this.#site.robotsOf(url, named);
    if (fetch && this.#obeyed.get(url.origin) !== fetch) {
      this.#obeyed.set(url.origin, fetch);
      await this.#store.runs.noteRobots(this.#run, url.origin, fetch);
    }
    return source.reservations?.inRobots(robots.contentPreferences(this.#token), url);
  }

  /** The entry's own answer, if its feed is half read. Else that of any entry with the same request, whatever the cache may do with it. */
  async #answeredBefore(entry: Entry, request: GateRequest): Promise<Reply | undefined> {
    const mayShare = (this.#sources.length > 1 || entry.task || entry.depth === 0) && !entry.redirects?.cookieWasSet;
    if (!mayShare && !entry.done) return undefined;
    const asked = (name: string): string =>
      JSON.stringify(this.#sources.find((source) => source.name === name)?.requestFor(request.url, entry).headers);
    const answer = (await this.#store.frontier.earlierAnswers(this.#run, entry.url)).find((earlier) =>
      entry.done
        ? earlier.entry === entry.id
        : earlier.raw && earlier.size <= (request.limit ?? Infinity) && asked(earlier.source) === asked(entry.source),
    );
    return answer && replyOf(answer);
  }
}

const idOf = (seed: string, position: number): string =>
  createHash('sha256')
    .update(seed + position)
    .digest('hex')
    .slice(0, 16);

function offerOf({ url: { href, hostname }, task, skip, isLevel }: Lead, from: Entry, source: JobSource): Offer {
  const lineage = from.task && [...new Set([...(from.lineage ?? []), from.task.callback])];
  const offer = {
    source: source.name,
    url: href,
    host: hostname,
    task,
    lineage,
    depth: from.depth + (isLevel ? 0 : 1),
    referrer: from.url,
    skip,
  };
  if (href.length > URL_LIMIT) {
    return {
      ...offer,
      url: clipped(href, 200),
      skip: skip ?? skipped('too-large', `the URL is over ${sizeOf(URL_LIMIT)}, which is the limit`),
    };
  }
  return !skip && offer.depth > source.limits.depth ? { ...offer, skip: skipped('depth') } : offer;
}
