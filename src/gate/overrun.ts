// undici hands over a body that is longer than its Content-Length as if it were whole, and fails only the connection.
import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

interface Sending {
  request: { origin: string | URL; path: string };
  socket: Socket;
}

/** The requests that are about to go out, by URL. */
const unsent = new Map<string, Set<{ socket?: Socket }>>();

subscribe('undici:client:sendHeaders', (message) => {
  const { request, socket } = message as Sending;
  // To a proxy, the path is the whole URL.
  const watches = unsent.get(request.path.startsWith('/') ? `${request.origin}${request.path}` : request.path);
  const watch = watches && [...watches].find((one) => !one.socket);
  if (watch) watch.socket = socket;
});

/**
 * Watches the connection that the next request for `href` goes out on. The function that it gives ends the watch,
 * and tells whether bytes came after the answer's end. After `Connection: close` they are never read, so it can't.
 */
export function watchForOverrun(href: string): () => boolean {
  const watch: { socket?: Socket } = {};
  const watches = unsent.get(href) ?? new Set();
  unsent.set(href, watches.add(watch));
  return () => {
    if (watches.delete(watch) && watches.size === 0) unsent.delete(href);
    const error = watch.socket?.errored;
    return error?.name === 'HTTPParserError' || error?.message === 'bad response';
  };
}
