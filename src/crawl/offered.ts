import type { Offer } from '../store/index.ts';

/** In characters of the keys. */
const MOST = 8 * 1024 * 1024;

const keyOf = ({ source, skip, url, task }: Offer): string =>
  `${source}\n${skip?.reason ?? ''}\n${url}${task ? JSON.stringify(task) : ''}`;

/** The links that were committed lately. A site's menu is on every page, and need not go to the store each time. */
export class Offered {
  #recent = new Set<string>();
  #older = new Set<string>();
  #size = 0;

  isNew = (offer: Offer): boolean => {
    const key = keyOf(offer);
    return !(this.#recent.has(key) || this.#older.has(key));
  };

  add(offers: Offer[]): void {
    for (const key of offers.map(keyOf)) {
      this.#recent.add(key);
      this.#size += key.length;
    }
    if (this.#size > MOST) [this.#older, this.#recent, this.#size] = [this.#recent, new Set(), 0];
  }
}
