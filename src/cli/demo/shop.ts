import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** The same port each time keeps an earlier demo's plan working. */
const USUAL_PORT = 8741;
const PAGES = 4;
const PER_PAGE = 6;

const ROBOTS = 'User-agent: *\nDisallow: /cart\n';
const KINDS = ['Arc lamp', 'Desk lamp', 'Pendant', 'Floor lamp', 'Wall light', 'Lantern'];
const FINISHES = ['brass', 'oak', 'linen', 'opal glass'];

function product(index: number): string {
  const euros = (29.9 + ((index * 433 + 100) % 1400)).toLocaleString('en-IE', { style: 'currency', currency: 'EUR' });
  return `<article class="product" data-sku="L-${201 + index}">
  <h2>${KINDS[index % PER_PAGE]}, ${FINISHES[Math.floor(index / PER_PAGE)]}</h2>
  <p class="price">${index === 16 ? 'Price on request' : euros}</p>
  <p class="added">Added ${1 + index}/03/2025</p>
  <a href="/cart">Add to cart</a>
</article>`;
}

const page = (title: string, body: string): string =>
  `<!doctype html>\n<meta charset="utf-8">\n<title>${title}</title>\n<h1>${title}</h1>\n${body}\n<footer><a href="/terms">Terms</a></footer>\n`;

function listing(number: number): string {
  const products = Array.from({ length: PER_PAGE }, (_, place) => product((number - 1) * PER_PAGE + place));
  const next = number < PAGES ? `<a class="next" href="/lamps/?page=${number + 1}">Next page</a>` : '';
  return page('Lamps', `${products.join('\n')}\n${next}`);
}

const SITE = new Map([
  ['/', page('The lamp shop', '<a href="/lamps/">Lamps</a>')],
  ['/robots.txt', ROBOTS],
  ['/terms', page('Terms', '<p>Programs may read the catalogue, at a gentle pace.</p>')],
  ['/cart', page('Your cart', '<p>It is empty.</p>')],
  ...Array.from(
    { length: PAGES },
    (_, index) => [index ? `/lamps/?page=${index + 1}` : '/lamps/', listing(index + 1)] as const,
  ),
]);

/** Serves the demo's shop on loopback. It answers 429 once, to show what mannerly does then. */
export async function openShop(): Promise<{ origin: string; close(): void }> {
  let hasRefused = false;
  const server = createServer(({ url = '', headers }, response) => {
    const body = SITE.get(url);
    if (url === '/lamps/?page=3' && !hasRefused) {
      hasRefused = true;
      response.writeHead(429, { 'retry-after': '1' }).end();
    } else if (body === undefined) {
      response.writeHead(404).end();
    } else {
      const type = url === '/robots.txt' ? 'text/plain' : 'text/html; charset=utf-8';
      response
        .writeHead(headers['if-none-match'] === '"1"' ? 304 : 200, { 'content-type': type, etag: '"1"' })
        .end(body);
    }
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(USUAL_PORT).catch(() => listen(0));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
