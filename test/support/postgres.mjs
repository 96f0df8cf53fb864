// A real PostgreSQL server of our own, on a free port. The benchmarks use it too, so it is plain JavaScript.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

export const PASSWORD = 's3cret-Kiwi';

/** The folder of its programs, if it is installed. */
export const postgresPrograms = () =>
  [
    ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
    ...process.env.PATH.split(delimiter),
  ].find((folder) => existsSync(join(folder, 'initdb')));

export const psql = (url, sql) =>
  execFileSync(
    join(postgresPrograms(), 'psql'),
    ['-XqAt', '-v', 'ON_ERROR_STOP=1', '-c', 'SET search_path = mannerly', '-c', sql, url],
    { encoding: 'utf8', maxBuffer: 2 ** 30 },
  );

/** Gives its URL. */
export function newDatabase(server) {
  const name = `d${randomBytes(6).toString('hex')}`;
  psql(`${server}/postgres`, `CREATE DATABASE ${name}`);
  return `${server}/${name}`;
}

export async function startPostgres({ fsync = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'mannerly-postgres-'));
  // It refuses to run as root.
  const options = { cwd: folder, ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (options.uid) chownSync(folder, NOBODY, NOBODY);
  writeFileSync(join(folder, 'password'), PASSWORD);
  execFileSync(
    join(postgresPrograms(), 'initdb'),
    [
      '-D',
      'data',
      '-U',
      'tester',
      '--pwfile=password',
      '--auth=password',
      '--encoding=UTF8',
      '--locale=C',
      '--no-sync',
    ],
    options,
  );
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));

  let child;
  async function start() {
    const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', `fsync=${fsync}`];
    child = spawn(
      join(postgresPrograms(), 'postgres'),
      ['-D', 'data', '-p', port, ...settings.flatMap((one) => ['-c', one])],
      { ...options, stdio: ['ignore', 'ignore', 'pipe'] },
    );
    let said = '';
    await new Promise((resolve, reject) => {
      child.on('exit', () => reject(new Error(`PostgreSQL did not start: ${said}`)));
      child.stderr.on('data', (text) => {
        said = (said + text).slice(-4000);
        if (said.includes('ready to accept connections')) resolve();
      });
    });
  }
  /** At once, as in a crash: it recovers from its log when it starts again. */
  async function halt() {
    child.kill('SIGQUIT');
    await once(child, 'exit');
  }
  await start();
  return {
    url: `postgres://tester:${PASSWORD}@127.0.0.1:${port}`,
    restart: () => halt().then(start),
    close: () => halt().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}
