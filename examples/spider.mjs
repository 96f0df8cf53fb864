// Pages through a listing, and carries each name on to the page that has the price.
import { crawl, Spider } from 'mannerly';
import { options, site } from './site.mjs';

class Lamps extends Spider {
  name = 'lamps';
  allowedDomains = '127.0.0.1';
  startUrls = [`${site}/lamps/`];

  *parse(response) {
    for (const link of response.css('article a')) {
      yield response.follow(link, 'parseLamp', { name: link.css('::text').get() });
    }
    yield response.follow(response.css('a.next'));
  }

  parseLamp(response, { name }) {
    return { name, price: response.css('.price::text').get() };
  }
}

const run = await crawl(new Lamps(), options);
for await (const record of run.records()) console.log(JSON.stringify(record));
