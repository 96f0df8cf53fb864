import type { Entry, Lease, Store, Tally } from '../store/index.ts';
import { Budget } from './budget.ts';
import type { JobSource } from './job.ts';
import { Offered } from './offered.ts';
import type { Visitor } from './visitor.ts';

export interface WorkerOptions {
  store: Store;
  visitor: Visitor;
  sources: JobSource[];
  concurrency: number;
  /** A page has led to a host other than its own. */
  onNewHost(): void;
}

/** Works through the frontier of the hosts that it is given, a page to a transaction. */
export class Worker {
  readonly #options: WorkerOptions;
  readonly #sources: Map<string, { source: JobSource; budget: Budget }>;
  readonly #offered = new Offered();

  constructor(options: WorkerOptions) {
    this.#options = options;
    this.#sources = new Map(options.sources.map((source) => [source.name, { source, budget: new Budget(source) }]));
  }

  observe(tallies: Tally[]): void {
    for (const { budget } of this.#sources.values()) budget.observe(tallies);
  }

  /** Ends when nothing waits at the host. After an error it lets the visits under way finish, and then throws the first. */
  async drain(lease: Lease, isToLeave: () => boolean): Promise<void> {
    const { store, concurrency } = this.#options;
    // By URL, so that two sources never ask for one page at once.
    const underWay = new Map<string, Promise<unknown>>();
    const errors: unknown[] = [];
    do {
      const taken = new Set(underWay.keys());
      const entries =
        errors.length > 0 || isToLeave()
          ? []
          : await store.frontier.next(lease, 2 * concurrency).catch((error) => void errors.push(error));
      for (const entry of entries ?? []) {
        if (underWay.size >= concurrency || taken.has(entry.url)) continue;
        taken.add(entry.url);
        const visit = this.#visit(lease, entry).catch((error) => errors.push(error));
        underWay.set(
          entry.url,
          visit.finally(() => underWay.delete(entry.url)),
        );
      }
      if (underWay.size > 0) await Promise.race(underWay.values());
      else if (taken.size === 0) break;
    } while (errors.length === 0 || underWay.size > 0);
    if (errors.length > 0) throw errors[0];
  }

  async #visit(lease: Lease, entry: Entry): Promise<void> {
    const { store, visitor, onNewHost } = this.#options;
    const known = this.#sources.get(entry.source);
    if (!known) throw new Error(`The frontier holds a source, "${entry.source}", that the run does not have.`);
    const { source, budget } = known;
    const limit = await budget.reserve();
    if (limit) return store.frontier.skipRest(lease, source.name, limit);
    try {
      for await (const visit of visitor.visit(entry, source)) {
        const offers = visit.offers?.filter(this.#offered.isNew) ?? [];
        budget.spend(visit.tallies ?? []);
        if (!(await store.frontier.commit(lease, { ...visit, offers }))) return;
        this.#offered.add(offers);
        if ([...offers, visit.redirect?.offer].some((offer) => offer && !offer.skip && offer.host !== lease.host))
          onNewHost();
      }
    } finally {
      budget.settle();
    }
  }
}
