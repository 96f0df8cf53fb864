import { onTestFinished } from 'vitest';
import { politeFetch } from '../../src/api/fetch.ts';
import { TestClock } from './clock.ts';
import { identity } from './plans.ts';
import { serve } from './site.ts';

/** A site and a polite fetch on one clock. `get` gives the status and the text, or the error's code. */
export async function visitor(routes, { start = undefined, ...options } = {}) {
  const clock = new TestClock(start);
  const site = await serve(routes, { clock });
  const errors = [];
  /** Another fetch with the same settings, as after a restart. */
  function another({ pace, ...more } = {}) {
    const fetch = politeFetch({
      identity,
      clock,
      ...options,
      ...more,
      pace: { delay: '0ms', ...options.pace, ...pace },
    });
    onTestFinished(() => fetch.close());
    const get = (path, init = undefined) =>
      fetch(new URL(path, site.origin), init)
        .then(async (response) => `${response.status} ${await response.text()}`)
        .catch((error) => {
          errors.push(error);
          return error.code;
        });
    return { fetch, get };
  }
  return { clock, site, errors, another, ...another() };
}
