// Follows every link and reads two fields, as JSON Lines. Usage: crawl.mjs usual|by-hand START_URL…
import { CheerioCrawler, Configuration, log } from '@crawlee/cheerio';

const [way, ...starts] = process.argv.slice(2);
const origins = new Set(starts.map((start) => new URL(start).origin));
const seen = new Set(starts);
log.setLevel(log.LEVELS.OFF);

const crawler = new CheerioCrawler(
  {
    respectRobotsTxtFile: true,
    minConcurrency: 16,
    maxConcurrency: 16,
    useSessionPool: false,
    persistCookiesPerSession: false,
    maxRequestRetries: 0,
    async requestHandler({ $, request, addRequests, enqueueLinks }) {
      console.log(JSON.stringify({ title: $('title').first().text(), heading: $('h1').first().text() }));
      if (way === 'usual') return enqueueLinks({ regexps: [/^http:\/\/127\.[^#]*\.html/] });
      // Goes round enqueueLinks and the queue's own check for duplicates, with a set.
      const hrefs = new Set(
        $('a[href]')
          .toArray()
          .map(({ attribs }) => attribs.href.split('#')[0]),
      );
      const urls = [...hrefs]
        .map((href) => URL.parse(href, request.url))
        .filter((url) => origins.has(url?.origin) && url.href.endsWith('.html'));
      const fresh = urls.map(({ href }) => href).filter((href) => !seen.has(href) && seen.add(href));
      if (fresh.length > 0) await addRequests(fresh);
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run(starts);
