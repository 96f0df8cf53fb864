import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedFile } from '../../test/support/outside.ts';
import { Body, sitemapEntries } from './index.ts';

const folder = sharedFile('data/sitemaps');

async function entriesIn(file) {
  const entries = [];
  for await (const some of sitemapEntries(
    await Body.open(createReadStream(join(folder, file)), { onWarning: () => undefined }),
  ))
    entries.push(...some);
  return entries;
}

test.skipIf(!folder).each([
  ['atom.xml', 1, 'http://example.org/2003/12/13/atom03'],
  ['feed.rss', 4, 'https://www.example.com/blog/post/1'],
  ['xmlRss_pubDate.xml', 7, 'http://www.example.com/article_1'],
  ['sitemap-with-bom.txt', 2, 'http://www.domain.com/page1.html'],
  ['sitemap.txt.gz', 5, 'http://www.example.com/'],
  ['xmlSitemap.gz', 5, 'http://www.example.com/'],
  ['sitemap.badns.xml', 2, 'http://www.example.com/1'],
  ['sitemap.ns.xml', 2, 'http://www.example.com/1'],
  ['extension/sitemap-images.xml', 1, 'http://www.example.com/images/some_image_landing_page.html'],
  ['extension/hebdenbridgetimes-articles-sitemap.xml', 74, expect.stringMatching(/7242580$/)],
])('%s lists %i pages', async (file, count, first) => {
  const entries = await entriesIn(file);
  expect([entries.length, entries[0].loc]).toEqual([count, first]);
  expect(entries.filter(({ loc, isSitemap }) => isSitemap || !/^https?:\S+$/.test(loc))).toEqual([]);
});

test.skipIf(!folder)('an index lists sitemaps, also where it leaves <loc> out', async () => {
  expect((await entriesIn('sitemap.index.xml'))[1]).toEqual({
    loc: 'https://example.com/sitemap.jss?portalCode=2&lang=en',
    isSitemap: true,
    alternates: [],
  });
});

test.skipIf(!folder)('other languages of a page are kept apart from it', async () => {
  expect((await entriesIn('extension/sitemap-links.xml'))[0].alternates).toContain('http://www.example.com/deutsch/');
});
