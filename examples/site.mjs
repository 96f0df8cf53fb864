// A small site on this machine for the examples to visit, so that they run as they are.
import { once } from 'node:events';
import { createServer } from 'node:http';

const lamp = (id, name) => `<article><a href="/lamps/${id}">${name}</a></article>`;
const advisory = (id) => `
  <Vulnerability xmlns="http://www.icasi.org/CVRF/schema/vuln/1.1">
    <CVE>CVE-2020-${id}</CVE>
    <References><Reference><URL>/advisories/${id}</URL></Reference></References>
  </Vulnerability>`;

const pages = {
  '/robots.txt': ['text/plain', 'User-agent: *\nDisallow: /cart\nSitemap: ORIGIN/sitemap.xml'],
  '/sitemap.xml': [
    'text/xml',
    `<urlset>${['lamps/1', 'lamps/2', 'about'].map((path) => `<url><loc>ORIGIN/${path}</loc></url>`).join('')}</urlset>`,
  ],
  '/lamps/': ['text/html', `${lamp(1, 'Arc lamp')}<a class="next" href="?page=2">Next</a>`],
  '/lamps/?page=2': ['text/html', lamp(2, 'Lantern')],
  '/lamps/1': ['text/html', '<h1>Arc lamp</h1><p class="price">€129.90</p>'],
  '/lamps/2': ['text/html', '<h1>Lantern</h1><p class="price">€35.00</p>'],
  '/stock.csv': ['text/csv', 'Name;In stock\nArc lamp;3\nLantern;0\nPendant;12\n'],
  '/2020.xml': ['text/xml', `<cvrfdoc>${advisory(1)}${advisory(2)}</cvrfdoc>`],
  '/advisories/1': ['text/html', '<h1>A buffer overflow</h1>'],
  '/advisories/2': ['text/html', '<h1>A denial of service</h1>'],
};

const server = createServer((request, response) => {
  const [type, body] = pages[request.url] ?? [];
  if (body) response.setHeader('content-type', type).end(body.replaceAll('ORIGIN', site));
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1').unref(), 'listening');

export const site = `http://127.0.0.1:${server.address().port}`;

/** Use a name and a contact of your own, and leave the pace out, for a real site. */
export const options = { identity: { token: 'example-bot', contact: 'you@example.com' }, pace: { delay: '50ms' } };
