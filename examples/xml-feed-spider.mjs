// Streams a feed whose records have a default namespace. No expression needs a prefix.
import { crawl, XMLFeedSpider } from 'mannerly';
import { options, site } from './site.mjs';

class Advisories extends XMLFeedSpider {
  name = 'advisories';
  allowedDomains = '127.0.0.1';
  startUrls = [`${site}/2020.xml`];
  itertag = 'Vulnerability';

  *parseNode(response, node) {
    const id = node.xpath('CVE/text()').get();
    yield response.follow(node.xpath('//URL/text()').get(), 'parseAdvisory', { id });
  }

  parseAdvisory(response, { id }) {
    return { id, title: response.css('h1::text').get() };
  }
}

const run = await crawl(new Advisories(), options);
for await (const record of run.records()) console.log(JSON.stringify(record));
