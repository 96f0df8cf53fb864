// Visits some of the pages in the sitemaps that robots.txt names.
import { crawl, SitemapSpider } from 'mannerly';
import { options, site } from './site.mjs';

class Catalogue extends SitemapSpider {
  name = 'catalogue';
  allowedDomains = '127.0.0.1';
  sitemapUrls = [`${site}/robots.txt`];
  sitemapRules = [[/\/lamps\/\d+$/, 'parseLamp']];

  parseLamp(response) {
    return { name: response.xpath('//h1/text()').get() };
  }
}

const run = await crawl(new Catalogue(), options);
for await (const record of run.records()) console.log(JSON.stringify(record));
