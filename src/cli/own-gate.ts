// The few requests that a command makes outside a run.
import { systemClock } from '../clock.ts';
import { MannerlyError } from '../errors.ts';
import {
  FetchError,
  Gate,
  isRedirect,
  isSuccess,
  nextHop,
  PassingMemory,
  type Reply,
  sendsToLogin,
} from '../gate/index.ts';
import { type Identity, isContact, type Pace, paceInNumbers } from '../plan/index.ts';
import { mayExist, openStore, storeLocation } from '../store/index.ts';

/** mannerly's own name. `otherwise` stands where the user has given no contact. */
export function ownIdentity(contact: string | undefined, otherwise: string): Identity {
  if (contact !== undefined && !isContact(contact))
    throw new MannerlyError('bad-usage', `--contact takes a URL or an e-mail address, not "${contact}".`);
  return { token: 'mannerly', contact: contact ?? otherwise };
}

export async function withGate<Result>(
  { identity, pace }: { identity: Identity; pace?: Pace },
  storeFlag: string | undefined,
  use: (gate: Gate) => Promise<Result>,
): Promise<Result> {
  // A store knows of blocks and waits. But a question should not leave one behind, unless it is asked to.
  const location = storeLocation(storeFlag);
  const store = storeFlag || mayExist(location) ? await openStore(location, { create: true }) : undefined;
  const clock = store?.clock ?? systemClock;
  const gate = new Gate({
    identity,
    pace: paceInNumbers(pace),
    memory: store?.memory ?? new PassingMemory(),
    clock,
    since: clock.now(),
  });
  try {
    return await use(gate);
  } finally {
    await gate.close();
    await store?.close();
  }
}

/** A document and where it was, after redirects. No plan gives it a period, so it is not stored. */
export async function peek(gate: Gate, first: URL, namedHost: string): Promise<{ url: URL; reply: Reply }> {
  const chain: string[] = [];
  for (let url = first, cookieWasSet = false; ; ) {
    const reply = await gate.request({ url, named: url.hostname === namedHost });
    if (isSuccess(reply.status)) return { url, reply };
    const isNo = reply.status === 401 || reply.status === 403;
    if (!isRedirect(reply.status))
      throw new MannerlyError(isNo ? 'disallowed' : 'bad-response', `${url.href} answered ${reply.status}.`);
    cookieWasSet ||= !!reply.headers['set-cookie'];
    const to = nextHop(chain, url, reply, cookieWasSet);
    if (to instanceof FetchError) throw to;
    if (sendsToLogin(url, to)) throw new MannerlyError('disallowed', `${url.href} is behind a login.`);
    chain.push(url.href);
    url = to;
  }
}
