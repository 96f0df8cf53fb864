// Reads a CSV feed, whose separator is detected, and keeps some of its rows.
import { CSVFeedSpider, crawl } from 'mannerly';
import { options, site } from './site.mjs';

class Stock extends CSVFeedSpider {
  name = 'stock';
  startUrls = [`${site}/stock.csv`];

  parseRow(_response, row) {
    const count = Number(row['In stock']);
    return count > 0 ? { name: row.Name, count } : null;
  }
}

const run = await crawl(new Stock(), options);
for await (const record of run.records()) console.log(JSON.stringify(record));
