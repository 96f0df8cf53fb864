import { type Clock, MINUTE, SECOND } from '../clock.ts';
import { codeOf } from '../errors.ts';
import {
  FetchError,
  isGone,
  LONGEST_STAY,
  OUTAGE_REST,
  RefusedError,
  thisProcess,
  type Waiting,
} from '../gate/index.ts';
import { Bell } from '../signals.ts';
import type { Lease, Store } from '../store/index.ts';

const LEASE_LENGTH = MINUTE;
const MOST_HOSTS = 512;
/** How often a process with nothing to do looks whether the others have finished, or left it something. */
const POLL = SECOND / 5;

/** A host that this process has given up on, for now or for good. Its entries go on waiting. */
export interface SetAside {
  host: string;
  state: 'blocked' | 'deferred';
  reason: string;
  /** The reason, with what to do about it. */
  message: string;
  until: number | undefined;
}

function setAsideBy(error: unknown, host: string, now: number): SetAside | undefined {
  if (error instanceof RefusedError) {
    const { code, reason, message, until } = error;
    const state = code === 'blocked' ? 'blocked' : 'deferred';
    return { host, state, reason, message: message.slice(message.indexOf(reason)), until: until?.getTime() };
  }
  if (!(error instanceof FetchError)) return undefined;
  const reason = `${new URL(error.url).origin} cannot be reached: ${error.reason}`;
  return { host, state: 'deferred', reason, message: `${reason}. Try again later.`, until: now + OUTAGE_REST };
}

export interface SchedulerOptions {
  run: string;
  store: Store;
  clock: Clock;
  /** Wait for deferred hosts, instead of leaving them to a later run. */
  stay: boolean;
  drain(lease: Lease): Promise<void>;
  /** Ends the waits of everything that `drain` has under way. */
  onStop(): void;
}

/** Leases the hosts that have work, and has each drained on its own, so that none holds up another. */
export class Scheduler {
  readonly setAside = new Map<string, SetAside>();
  /** The only work that is left is another process's. */
  isWaitingForOthers = false;
  readonly #options: SchedulerOptions;
  readonly #leases = new Map<string, Lease>();
  readonly #news = new Bell();
  readonly #errors: unknown[] = [];
  #isStopping = false;

  constructor(options: SchedulerOptions) {
    this.#options = options;
  }

  get waiting(): Waiting[] {
    return [...this.setAside.values()].flatMap(({ host, until, reason }) =>
      until === undefined ? [] : [{ host, until, why: reason }],
    );
  }

  wake = (): void => this.#news.ring();

  stop = (): void => {
    this.#isStopping = true;
    this.#options.onStop();
    this.wake();
  };

  fail = (error: unknown): void => {
    this.#errors.push(error);
    this.stop();
  };

  /** Ends when nothing is left that can be done now, or once stopped. */
  async run(): Promise<void> {
    const { store, clock } = this.#options;
    const stopRenewing = clock.every(LEASE_LENGTH / 3, () => {
      store.frontier.renew([...this.#leases.values()], clock.now() + LEASE_LENGTH).catch(this.fail);
      this.wake();
    });
    while (!this.#isStopping && (await this.#round().catch(this.fail)));
    while (this.#leases.size > 0) await this.#news.next();
    stopRenewing();
    if (this.#errors.length > 0) throw this.#errors[0];
  }

  /** Starts what can be started, and waits for a reason to look again. False when there will be none. */
  async #round(): Promise<boolean> {
    const { run, store, clock, stay } = this.#options;
    const news = this.#news.next();
    const hadWork = this.#leases.size > 0;
    for (const { holder, ...lease } of await store.frontier.leases(run))
      if (isGone(holder)) await store.frontier.release(lease);

    const now = clock.now();
    for (const { host, until } of this.waiting) if (until <= now) this.setAside.delete(host);
    const terms = {
      now,
      until: now + LEASE_LENGTH,
      most: MOST_HOSTS - this.#leases.size,
      except: [...this.#leases.keys(), ...this.setAside.keys()],
    };
    const leases = await store.frontier.lease(run, thisProcess(), terms);
    for (const lease of leases) void this.#work(lease);
    this.isWaitingForOthers = false;
    if (hadWork || leases.length > 0) return news.then(() => true);

    const left = (await store.frontier.waiting(run)).filter(({ host }) => !this.setAside.has(host));
    this.isWaitingForOthers = left.length > 0;
    const soonest = this.waiting.reduce((least, { until }) => Math.min(least, until - now), Infinity);
    if (left.length === 0 && !(stay && soonest <= LONGEST_STAY)) return false;
    const woken = new AbortController();
    await Promise.race([news, clock.sleep(left.length > 0 ? POLL : soonest, woken.signal)]).finally(() =>
      woken.abort(),
    );
    return true;
  }

  async #work(lease: Lease): Promise<void> {
    const { store, clock, drain } = this.#options;
    this.#leases.set(lease.host, lease);
    try {
      await drain(lease);
    } catch (error) {
      const aside = setAsideBy(error, lease.host, clock.now());
      if (aside) this.setAside.set(lease.host, aside);
      else if (codeOf(error) !== 'stopped') this.fail(error);
    }
    await store.frontier.release(lease).catch(this.fail);
    this.#leases.delete(lease.host);
    this.wake();
  }
}
