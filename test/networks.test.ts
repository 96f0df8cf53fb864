// Node reads these settings from the environment as it starts, so the tests use the command.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mannerly, PROJECT, start } from './support/command.ts';
import { scratch } from './support/folders.ts';
import { program } from './support/outside.ts';
import { planOf, writePlan } from './support/plans.ts';
import { page, serve } from './support/site.ts';
import { allBytesIn } from './support/stores.ts';

const openssl = program('openssl');

/** A site whose certificate is signed by an authority that is made here. */
async function secureSite() {
  const folder = scratch();
  const make = (name, subject, more) =>
    execFileSync(
      openssl,
      `req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout ${name}.key -out ${name}.pem -subj /CN=${subject} ${more}`
        .trim()
        .split(' '),
      { cwd: folder, stdio: 'pipe' },
    );
  make('ca', 'authority', '');
  make('site', 'site', '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:shop.example');
  const tls = { key: readFileSync(join(folder, 'site.key')), cert: readFileSync(join(folder, 'site.pem')) };
  return { ...(await serve({ '/': page() }, { tls })), ca: join(folder, 'ca.pem') };
}

/** A company's proxy that asks for a password, and sends every host to loopback. */
async function companyProxy() {
  const seen = [];
  const admits = ({ method, url, headers }) =>
    seen.push(`${method} ${url}`) && headers['proxy-authorization'] === `Basic ${btoa('me:pass word')}`;
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return response.writeHead(407).end();
    const { port, pathname: path } = new URL(incoming.url);
    incoming.pipe(
      request({ host: '127.0.0.1', port, path, headers: incoming.headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  }).on('connect', (incoming, socket) => {
    if (!admits(incoming)) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    const onward = connect(Number(incoming.url.split(':')[1]), '127.0.0.1', () =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${server.address().port}` };
}

async function run(start, env) {
  const folder = scratch();
  const { code, stderr } = await mannerly(folder, ['run', writePlan(folder, planOf({ start }))], { env });
  return { code, stderr, folder };
}

test.skipIf(!openssl)('HTTPS with a private authority works once it is named, and says so until then', async () => {
  const site = await secureSite();
  expect(await run(site.url())).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/certificate .* set NODE_EXTRA_CA_CERTS/),
  });
  expect(site.log).toEqual([]);
  expect((await run(site.url(), { NODE_EXTRA_CA_CERTS: site.ca })).code).toBe(0);
  expect(site.asked()).toEqual(['/']);
});

test.skipIf(!openssl)('the proxy of the environment carries HTTP and tunnels HTTPS, but for NO_PROXY', async () => {
  const [plain, secure, near, proxy] = [
    await serve({ '/': page() }),
    await secureSite(),
    await serve({ '/': page() }),
    await companyProxy(),
  ];
  const url = `http://me:pass%20word@${proxy.address}`;
  const env = { http_proxy: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1', NODE_EXTRA_CA_CERTS: secure.ca };
  const { code, stderr, folder } = await run(
    [`http://news.example:${plain.port}/`, `https://shop.example:${secure.port}/`, near.url()],
    env,
  );
  expect([code, stderr]).toEqual([0, expect.stringContaining('3 pages')]);
  expect(new Set(proxy.seen)).toEqual(
    new Set([
      `GET http://news.example:${plain.port}/robots.txt`,
      `GET http://news.example:${plain.port}/`,
      `CONNECT shop.example:${secure.port}`,
    ]),
  );
  expect(allBytesIn(folder)).not.toMatch(new RegExp(`pass.{1,3}word|${btoa('me:pass word')}`));
});

test.each(['http', 'https'])(
  'a proxy that wants a password is named as the cause, and is no missing robots.txt (%s)',
  async (scheme) => {
    const proxy = await companyProxy();
    const result = await run(`${scheme}://127.0.0.1:1/`, { HTTP_PROXY: proxy.address });
    expect(result).toMatchObject({
      code: 5,
      stderr: expect.stringMatching(/the proxy did not let the request through.*407/),
    });
  },
);

test('a proxy that is down is named as the cause', async () => {
  const site = await serve({ '/': page() });
  expect(await run(site.url(), { HTTP_PROXY: 'http://me:secret@127.0.0.1:1' })).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/^(?!.*secret).*proxy/s),
  });
  expect(site.log).toEqual([]);
});

test('politeFetch works through a proxy', async () => {
  const [site, proxy] = [await serve({ '/': { body: 'Lamps' } }), await companyProxy()];
  const code = `import { politeFetch } from 'mannerly/fetch';
    const fetch = politeFetch({ identity: { token: 'a', contact: 'a@a.example' }, pace: { delay: '0ms' } });
    console.log(await (await fetch('${site.url()}')).text());
    await fetch.close();`;
  const env = { HTTP_PROXY: `http://me:pass%20word@${proxy.address}` };
  const { stdout } = await start(process.execPath, ['--input-type=module', '-e', code], { cwd: PROJECT, env }).ended;
  expect([stdout, proxy.seen.length]).toEqual(['Lamps\n', 2]);
});
