// The site that the kept stores were collected from. They name its port, so it is always the same.
import { once } from 'node:events';
import { createServer } from 'node:http';

export const PORT = 28741;
export const at = (path, host = '127.0.0.1') => `http://${host}:${PORT}${path}`;

const lamp = (sku, name, price) =>
  `<article data-sku="${sku}"><h2>${name}</h2><p class=price>${price}</p><time datetime="2026-03-04"></time><i>${sku}@staff.example</i></article>`;
const links = (...paths) => paths.map((path) => `<a href="${path}">on</a>`).join('');
/** Longer than one chunk of a raw copy. */
const PADDING = `<!-- ${'lamp '.repeat(250_000)} -->`;

function answerTo(path, { price = '€129.90', isBusy = false }) {
  const answers = {
    '/robots.txt': ['text/plain', 'User-agent: *\nDisallow: /cart\n'],
    '/': [
      'text/html',
      `<title>Lámparas 照明</title>${lamp('L-1', 'Arc lamp', price)}${lamp('L-2', '=מנורה', 'On request')}
       ${links('/old', '/gone', '/cart', '/staff', '/a.zip', 'https://other.example/')}`,
    ],
    '/old': ['text/html', '', 301, { location: '/more' }],
    '/more': ['text/html', `<title>More</title><p>A brass desk lamp${lamp('L-3', 'Desk lamp', '€35')}`],
    '/staff': ['text/html', `<title>Staff</title>${lamp('L-4', 'Lantern', '€9')}`],
    '/feed.xml': ['text/xml', `<feed xmlns="urn:a"><item><id>1</id></item>${PADDING}<item><id>2</id></item></feed>`],
    '/feed.json': ['application/json', '{"items":[{"id":1,"tags":["a","b"]},{"id":2,"tags":[]}]}'],
    '/feed.csv': ['text/csv', 'Name;In stock\nArc lamp;yes\nLantern;no\n'],
    '/first': ['text/html', `<title>First</title>${links('/second')}`],
    '/second': isBusy ? ['text/html', '', 429, { 'retry-after': '2' }] : ['text/html', '<title>Second</title>'],
    '/fresh': ['text/plain', 'Still good', 200, { 'cache-control': 'max-age=2000000000' }],
    '/wall': ['text/html', 'Are you human?', 403, { 'cf-mitigated': 'challenge' }],
  };
  return answers[path] ?? ['text/html', '', 404];
}

/** Changing `state` changes the site. 127.0.0.2 and 127.0.0.3 are further hosts with the same pages. */
export async function openSite() {
  const [state, log] = [{}, []];
  const servers = ['127.0.0.1', '127.0.0.2', '127.0.0.3'].map((host) =>
    createServer(({ url, headers }, response) => {
      const [type, body, status = 200, more] = answerTo(url, state);
      const etag = `"${body.length}"`;
      const sent = status === 200 && headers['if-none-match'] === etag ? 304 : status;
      log.push(`${url} ${sent}`);
      response.writeHead(sent, { 'content-type': `${type}; charset=utf-8`, etag, ...more }).end(body);
    }).listen(PORT, host),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const close = (server) => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { state, log, close: () => Promise.all(servers.map(close)) };
}
