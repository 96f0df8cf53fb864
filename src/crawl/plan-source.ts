import { isHtml, mayBeHtml, parseHtml } from '../documents/index.ts';
import { codeOf, messageOf } from '../errors.ts';
import { compileCss, compileRecords, type Link, Page } from '../extract/index.ts';
import { header, linesOf, PAGE_LIMIT, withoutCredentials } from '../gate/index.ts';
import { bytesIn, headersToSend, type Source } from '../plan/index.ts';
import { pathMatcher } from '../robots/index.ts';
import type { Skip } from '../store/index.ts';
import { type Fetched, type Harvest, type JobSource, skipped } from './job.ts';
import { directivesFor } from './page-directives.ts';
import { Scope } from './scope.ts';
import { fieldTallies, tally } from './tallies.ts';

const ACCEPT = 'text/html,application/xhtml+xml,*/*;q=0.8';

function linkFinder({ follow }: Source): (page: Page) => Link[] {
  if (follow === 'site') return (page) => page.links();
  const queries = follow?.map(({ css }) => compileCss(css)) ?? [];
  return (page) => queries.flatMap((query) => page.linksIn(query.all(page.root)));
}

function pageOf({ url, headers, body }: Fetched): Page | Skip {
  const type = header(headers, 'content-type');
  if (!body || !isHtml(body, type)) return skipped('not-html', type?.split(';', 1)[0]?.slice(0, 80));
  try {
    return new Page(parseHtml(body, type), url.href);
  } catch (error) {
    if (codeOf(error) === 'too-deep') return skipped('too-large', messageOf(error));
    throw error;
  }
}

/** Compiles one source of a plan. `token` is the name that a page's directives may call us by. */
export function compileSource(source: Source, token: string): JobSource {
  const { name, key, fields, match, limits = {} } = source;
  const start = source.start.map((written) => Object.assign(new URL(written), { hash: '' }));
  const scope = new Scope(start, source);
  const headers = { accept: ACCEPT, ...headersToSend(source.headers ?? {}, name) };
  const elsewhere = withoutCredentials(headers);
  const bytes = limits.bytes === undefined ? Infinity : bytesIn(limits.bytes);
  const matches = match ? pathMatcher(match) : () => true;
  const recordsIn = compileRecords(source);
  const linksIn = linkFinder(source);

  function read(fetched: Fetched): Harvest | Skip {
    const page = pageOf(fetched);
    if (!(page instanceof Page)) return page;
    const { url } = fetched;
    const isMatch = !!matches(url);
    const extracted = isMatch ? recordsIn(page) : [];
    const nofollow = directivesFor(token, page.meta, linesOf(fetched.headers, 'x-robots-tag')).has('nofollow');
    const links = linksIn(page);
    const barred = (link: Link): Skip | undefined =>
      scope.barsLink(link.url, url) ?? (nofollow || link.nofollow ? skipped('nofollow') : undefined);
    return {
      records: extracted
        .filter(({ lacks }) => lacks === undefined)
        .map(({ values, problems }) => ({ values, problems, key: key?.map((field) => values[field]) ?? null })),
      links: links.map((link) => ({ url: link.url.href, host: link.url.hostname, skip: barred(link) })),
      tallies: [
        tally('matched', Number(isMatch)),
        tally('deadEnds', Number(Array.isArray(source.follow) && links.length === 0)),
        ...fieldTallies(extracted, url.href, (field) => !!fields[field]?.personal),
      ],
    };
  }

  return {
    name,
    start,
    limits: { pages: limits.pages ?? Infinity, depth: limits.depth ?? Infinity, bytes },
    requestFor: (url) => ({
      url,
      named: scope.isStartHost(url),
      headers: scope.isStartOrigin(url) ? headers : elsewhere,
      limit: Math.min(PAGE_LIMIT, bytes),
      wants: (head) => mayBeHtml(header(head.headers, 'content-type')),
    }),
    barsRedirect: (to) => scope.barsRedirect(to),
    read,
  };
}
