import { type Body, mayBeFeed, mayBeHtml } from '../documents/index.ts';
import { type Extracted, isEmpty, type Link, Reader } from '../extract/index.ts';
import { header, linesOf, withoutCredentials } from '../gate/index.ts';
import { PAGE_LIMIT, STREAM_LIMIT } from '../limits.ts';
import { bytesIn, headersToSend, type Source } from '../plan/index.ts';
import { pathMatcher } from '../robots/index.ts';
import { tally } from '../store/index.ts';
import { type Basket, harvest, otherFormat } from './basket.ts';
import { type Fetched, type Harvest, type JobSource, type Lead, SITEMAP, skipped } from './job.ts';
import { directivesFor } from './page-directives.ts';
import { personalKindOf } from './personal.ts';
import { Reservations } from './reservations.ts';
import { Scope } from './scope.ts';
import { gatherSitemap, leadsFromRobots, robotsLead, sitemapLead, urlsOf } from './sitemaps.ts';

const ACCEPT = {
  html: 'text/html,application/xhtml+xml,*/*;q=0.8',
  xml: 'application/xml,text/xml,*/*;q=0.8',
  json: 'application/json,*/*;q=0.8',
  jsonl: 'application/jsonl,application/x-ndjson,*/*;q=0.8',
  csv: 'text/csv,*/*;q=0.8',
};

function addRecord(
  basket: Basket,
  { values, problems, lacks, holdings, place }: Extracted,
  { fields }: Source,
  found: Set<string>,
): void {
  basket.isFruitful = true;
  for (const field in values) {
    if (isEmpty(values[field])) basket.count(['missing', field]);
    else found.add(field);
  }
  for (const { field, problem, text } of problems)
    basket.count(['problem', field, problem], fields[field]?.personal ? {} : { text });
  if (lacks !== undefined) return void basket.count(['dropped', lacks], { text: holdings?.[lacks] });
  for (const field in values) {
    if (isEmpty(values[field])) basket.count(['empty', field], { text: holdings?.[field] });
    const kind = !fields[field]?.personal && personalKindOf(field, values[field]);
    if (kind)
      basket.count([
        'warning',
        `${field} holds what looks like ${kind}. If it identifies a person, mark it personal: true.`,
      ]);
  }
  basket.addRecord(values, { problems, place });
}

/** Compiles one source of a plan. `token` is the name that a page's directives may call us by, and `kind` is the plan's purpose. */
export function compileSource(source: Source, token: string, kind: string): JobSource {
  const reservations = new Reservations(kind, token);
  const { name, follow, match, limits = {} } = source;
  const start = source.start.map((written) => Object.assign(new URL(written), { hash: '' }));
  const startHrefs = new Set(start.map(({ href }) => href));
  const scope = new Scope(start, source);
  const reader = new Reader({ ...source, links: Array.isArray(follow) ? follow : [] });
  const wanted = source.format ?? reader.formats[0] ?? 'html';
  const headers = { accept: ACCEPT[wanted], ...headersToSend(source.headers ?? {}, name) };
  const elsewhere = withoutCredentials(headers);
  const bytes = limits.bytes === undefined ? Infinity : bytesIn(limits.bytes);
  const matches = match ? pathMatcher(match) : () => true;
  // A whole site's pages are wanted, and not the feeds and images among its links.
  const isForPages = wanted === 'html' && typeof follow === 'string';

  function leadsInSitemap(from: URL, locs: string[], isSitemap: boolean): Lead[] {
    return urlsOf(locs, from).map((url) =>
      isSitemap
        ? { ...sitemapLead(url), skip: url.origin === from.origin ? undefined : scope.barsRedirect(url) }
        : { url, skip: scope.barsRedirect(url) },
    );
  }

  async function* gather(fetched: Fetched, body: Body, basket: Basket): AsyncGenerator<Harvest> {
    const { url, task, isStart } = fetched;
    if (task?.callback === SITEMAP || (follow === 'sitemaps' && isStart && body.format !== 'html')) {
      return yield* gatherSitemap(body, basket, (entries) =>
        entries.flatMap(({ loc, isSitemap }) => leadsInSitemap(url, [loc], isSitemap)),
      );
    }
    const format = reader.formatOf(body);
    const isRead =
      format &&
      ((format === 'html' && typeof follow === 'string') ||
        (reader.formats.includes(format) && (isStart || !isForPages)));
    if (!isRead) {
      basket.skip = otherFormat(fetched);
      return;
    }
    const isMatch = !!matches(url);
    const { page, parts } = await reader.read(body, format, url.href, { linksOnly: !isMatch });
    basket.skip = reservations.inAnswer(fetched.headers, page?.meta ?? []);
    if (basket.skip) return;
    const nofollow = directivesFor(token, page?.meta ?? [], linesOf(fetched.headers, 'x-robots-tag')).has('nofollow');
    const found = new Set<string>();
    let links = 0;
    const addLink = (link: Link): void => {
      links += 1;
      basket.addLead({
        url: link.url,
        skip: scope.barsLink(link.url, url) ?? (nofollow || link.nofollow ? skipped('nofollow') : undefined),
      });
    };
    if (follow === 'site') page?.links().forEach(addLink);
    for await (const some of parts) {
      for (const part of some) {
        // Between two parts, so that a page is never split.
        if (basket.isFull && !page) yield basket.takePart();
        if (!basket.beginItem()) continue;
        for (const record of part.records) addRecord(basket, record, source, found);
        part.links.forEach(addLink);
        if (part.holdings !== undefined) basket.count(['barren'], { text: part.holdings });
      }
    }
    for (const field of found) basket.count(['found', field]);
    basket.tallies.push(
      tally('matched', Number(isMatch)),
      tally('deadEnds', Number(Array.isArray(follow) && links === 0)),
    );
  }

  return {
    name,
    reservations,
    start: [...start.map((url) => ({ url })), ...(follow === 'sitemaps' ? start.map(robotsLead) : [])],
    limits: { pages: limits.pages ?? Infinity, depth: limits.depth ?? Infinity, bytes },
    requestFor(url, task) {
      const isStart = startHrefs.has(url.href);
      const isFeed = task?.callback === SITEMAP || wanted !== 'html' || (isStart && follow === 'sitemaps');
      const mayFit = isForPages && !isFeed && !isStart ? mayBeHtml : mayBeFeed;
      return {
        url,
        isFeed,
        named: scope.isStartHost(url),
        headers: scope.isStartOrigin(url) ? headers : elsewhere,
        limit: Math.min(isFeed ? STREAM_LIMIT : PAGE_LIMIT, bytes),
        wants: (head) => mayFit(header(head.headers, 'content-type')),
      };
    },
    barsRedirect: (to, task) => (task?.callback === SITEMAP ? undefined : scope.barsRedirect(to)),
    read: (fetched) => harvest(fetched, (body, basket) => gather(fetched, body, basket)),
    readRobots: leadsFromRobots,
  };
}
