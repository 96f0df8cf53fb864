import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { start } from './command.ts';
import { scratch } from './folders.ts';
import { freePort } from './site.ts';

/** Serves `root` with real nginx on loopback until the test ends. */
export async function serveWithNginx(nginx, root, { http = '', server = '' } = {}) {
  const folder = scratch();
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; error_log stderr notice;
    events {}
    http {
      types { text/html html; text/css css; application/javascript js; image/png png; text/plain txt; }
      default_type application/octet-stream;
      log_format hits escape=json '{"at":$msec,"path":"$request_uri","status":$status,"bytes":$body_bytes_sent,"agent":"$http_user_agent"}';
      access_log ${folder}/access.log hits;
      gzip on;
      ${temporary.join(' ')}
      ${http}
      server { listen 127.0.0.1:${port}; root ${root}; ${server} }
    }`,
  );
  const { said, ended } = start(nginx, ['-e', 'stderr', '-p', folder, '-c', 'nginx.conf']);
  // nginx says this once its sockets are open.
  const failure = await Promise.race([said(/getrlimit|start worker|event method/), ended]);
  if (failure) throw new Error(`nginx did not start: ${failure.stderr}`);
  return {
    origin: `http://127.0.0.1:${port}`,
    log: () =>
      readFileSync(join(folder, 'access.log'), 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
