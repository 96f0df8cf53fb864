import { Recent } from '../recent.ts';
import type { Offer } from '../store/index.ts';

/** In characters of the keys. */
const MOST = 8 * 1024 * 1024;

const keyOf = ({ source, skip, url, task }: Offer): string =>
  `${source}\n${skip?.reason ?? ''}\n${url}${task ? JSON.stringify(task) : ''}`;

/** The links that were committed lately. A site's menu is on every page, and need not go to the store each time. */
export class Offered {
  readonly #keys = new Recent<string>(MOST);

  isNew = (offer: Offer): boolean => !this.#keys.has(keyOf(offer));

  add(offers: Offer[]): void {
    for (const key of offers.map(keyOf)) this.#keys.add(key, key.length);
  }
}
