import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { XmlDocument } from 'libxml2-wasm';
import { describe, expect, test } from 'vitest';
import { readNodes, readWith, split } from '../../test/support/reading.ts';
import { documents, withCdata } from '../../test/support/xml-samples.ts';
import { iterateNodes } from '../api/xml.ts';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const feed = (...records) => `<rss>\n${records.map((inner) => `<item>${inner}</item>\n`).join('')}</rss>\n`;
const textOf = (node) => node.xpath('normalize-space()').get();
const declared = (encoding, ...text) =>
  bytes(`<?xml version="1.0" encoding="${encoding}"?><rss><item>`, ...text, '</item></rss>');
const PADDING = `<!--${' '.repeat(4200)}-->`;

describe('feeds as they are served', () => {
  test.each([
    ['a record that holds an element of its own name', feed('a<item>b</item>c', 'd'), ['abc', 'd']],
    ['CDATA', feed('<![CDATA[<b>&amp;</item>]]>x', 'y'), ['<b>&amp;</item>x', 'y']],
    ['a record in a comment', feed('a<!-- </item><item> -->b'), ['ab']],
    ['a BOM', `\uFEFF<?xml version="1.0"?>${feed('é')}`, ['é']],
    [
      'entities of its own',
      `<!DOCTYPE rss [<!-- it's --><!ENTITY co "A&amp;B]>"><!ENTITY all "&co;&#33;">]>${feed('&all;')}`,
      ['A&B]>!'],
    ],
    ['a character in two halves', feed('&#55357;&#56832;'), ['😀']],
    ['gzip', gzipSync(feed('a')), ['a']],
    ['UTF-16LE', Buffer.from(`\uFEFF${feed('日😀')}`, 'utf16le'), ['日😀']],
    [
      'UTF-16BE with no mark',
      Buffer.from(`<?xml version="1.0" encoding="UTF-16"?>${feed('日')}`, 'utf16le').swap16(),
      ['日'],
    ],
    ['UTF-8 that calls itself UTF-16', declared('utf-16', '日'), ['日']],
    ['GBK', declared('GBK', [0xd6, 0xd0, 0xce, 0xc4]), ['中文']],
    ['Shift_JIS', declared('Shift_JIS', [0x93, 0xfa, 0x95, 0x5c]), ['日表']],
    ['windows-1252', declared('windows-1252', [0x80, 0x93, 0xe9]), ['€“é']],
    [
      'blank lines before the declaration',
      `\n\n<?xml version="1.0"?>${feed('a')}`,
      ['a'],
      /^3: The XML declaration is not at the very start/,
    ],
    ['a notice before the feed', `Warning: x\n${feed('a')}`, ['a'], /^1: Text outside the root/],
    [
      'a bare & in a URL',
      feed('/?a=1&copy=2&b', 'x;', '&y'),
      ['/?a=1&copy=2&b', 'x;', '&y'],
      /^2: An & starts no known entity/,
    ],
    ['&nbsp;', feed('a', 'b&nbsp;&eacute;'), ['a', 'b\u00a0é'], /^3: An entity of HTML/],
    ['an undeclared prefix', feed('<g:id>1</g:id>'), ['1'], /^2: The prefix "g" is not declared/],
    ['an external entity', `<!DOCTYPE rss [<!ENTITY x SYSTEM "other.xml">]>${feed('a&x;b')}`, ['ab'], /never loaded/],
    ['text after the gzip stream', bytes(gzipSync(feed('a')), '<!-- cached -->'), ['a'], /after the end of the gzip/],
    [
      'Latin-1 that calls itself UTF-8',
      bytes('<rss>\n<item>日', [0xe9], '</item></rss>'),
      ['日é'],
      /^2: Bytes that are not UTF-8/,
    ],
    ['a bare <', feed('1 < 2', 'a <b c'), ['1 < 2', 'a <b c'], /^2: A < starts no tag/],
    ['an unclosed <br>', feed('a<br>b', 'c'), ['ab', 'c'], /<br> has no end tag/],
    ['a stray end tag', feed('a</p>b', 'c'), ['ab', 'c'], /closes nothing/],
    ['an end tag in another case', '<rss><item>a</ITEM><item>b</item></rss>', ['a', 'b'], /differs in case/],
    [
      'records with no end tags',
      '<rss><item>a<item>b</item><item>c<item>d</item></rss>',
      ['a', 'b', 'c', 'd'],
      /<item> has no end tag/,
    ],
    ['an end tag with no >', '<rss><item>a</item<item>b</item></rss>', ['a', 'b'], /lacks its >/],
    ['a quote that is not closed', feed('<a k="1>a</a>', '<a k="2">b</a>'), ['a', 'b'], /lacks its quotes/],
    ['CDATA that is not closed', feed('<a><![CDATA[a</a>', '<a><![CDATA[b]]></a>'), ['a', 'b'], /lacks its \]\]>/],
    ['a comment that is not closed', feed('a <!-- b', 'c<!-- d -->'), ['a <!-- b', 'c'], /A < starts no tag/],
    ['bytes that are not of the declared encoding', declared('Shift_JIS', [0x41, 0xff]), ['A\uFFFD'], /not shift_jis/],
    ['two documents in one file', feed('a') + feed('b'), ['a', 'b'], /more than one root/],
  ])('%s', async (_, content, values, warning = undefined) => {
    for (const sizes of [undefined, [1]]) {
      expect(await readNodes(split(content, sizes), textOf)).toEqual({
        values,
        warnings: warning ? [expect.stringMatching(warning)] : [],
      });
    }
  });

  test('names outside ASCII', async () => {
    const { values } = await readNodes(
      '<目録><商品 番号="1"><größe>9</größe></商品></目録>',
      (node) => node.xpath('concat(@番号, größe)').get(),
      { tag: '商品' },
    );
    expect(values).toEqual(['19']);
  });

  test.each([
    ['in a record', '<rss>\n<item>a</item>\n<item>b<item>c</item>\nd', 'line 4: it ends inside <item>'],
    ['in a tag', '<rss>\n<item>a</item>\n<item k="', 'line 3: it ends inside <rss>'],
    ['between records', '<rss>\n<item>a</item>\n', 'line 2: it ends inside <rss>'],
    ['in its gzip stream', gzipSync(feed('a')).subarray(0, -4), 'line 3: its gzip stream is cut short'],
  ])('one that is cut short %s gives its whole records, then an error', async (_, content, error) => {
    expect(await readNodes(content, textOf)).toEqual({
      values: ['a'],
      warnings: [],
      error: expect.stringContaining(error),
    });
  });

  test.each([
    ['text/xml; charset=utf-8', declared('GBK', [0xd6, 0xd0]), '中'],
    ['text/xml; charset=utf-8', declared('GBK', '中'), '中'],
    ['text/xml; charset=iso-8859-1', declared('UTF-8', '中'), '中'],
    ['text/xml; charset=gbk', bytes('<rss><item>', [0xd6, 0xd0], '</item></rss>'), '中'],
  ])('a Response of %s (%#)', async (type, body, text) => {
    expect((await readNodes(new Response(body, { headers: { 'content-type': type } }), textOf)).values).toEqual([text]);
  });

  test('text is text, whatever it declares and wherever it is split', async () => {
    expect((await readNodes(declared('GBK', '中😀').toString().split(''), textOf)).values).toEqual(['中😀']);
  });
});

describe('tags', () => {
  const XML = `<r xmlns:a="urn:a" xmlns:b="urn:b"><a:x>1</a:x><b:x>2</b:x><x xmlns="urn:b">3</x><b:y>4</b:y></r>`;

  test.each([
    ['x', '3'],
    ['b:x', '2 3'],
    ['*:x', '1 2 3'],
    ['{urn:a}x', '1'],
    [['one:x', 'two:y'], '1 4'],
  ])('%j', async (tag, found) => {
    expect((await readNodes(XML, textOf, { tag, namespaces: { one: 'urn:a', two: 'urn:b' } })).values.join(' ')).toBe(
      found,
    );
  });

  test.each([
    [
      'itme',
      feed('<id/>', '<id/>'),
      'There is no <itme>. The feed has <rss> (1), <item> (2), <id> (2). Did you mean item?',
    ],
    ['item', '<html><body>Back soon</body></html>', expect.stringContaining('It is a web page.')],
    ['y', XML, expect.stringContaining('Did you mean b:y?')],
    ['product', feed(...Array(10).fill('')), expect.stringContaining('<item> (10)')],
  ])('the wrong tag %s lists those that were seen', async (tag, xml, error) =>
    expect((await readNodes(xml, textOf, { tag })).error).toEqual(error),
  );

  test('an empty feed is only warned of', async () => {
    expect(await readNodes('<items/>', textOf)).toEqual({
      values: [],
      warnings: [expect.stringContaining('no <item>')],
    });
  });
});

test("a record reaches its ancestors and the feed's head, and // stays inside it", async () => {
  const xml =
    '<rss v="2"><channel><title>T</title><g n="1"><item><id>a</id></item></g><g n="2"><item><id>b</id></item></g></channel></rss>';
  const queries = [
    '../@n',
    '/rss/@v',
    'ancestor::channel/title/text()',
    '//id/text()',
    '//item[1]/id/text()',
    'count(//*)',
    'count(id[//title])',
  ];
  const { values } = await readNodes(xml, (node) => queries.map((query) => node.xpath(query).getAll()).join(' '));
  expect(values).toEqual(['1 2 T a a 2 0', '2 2 T b b 2 0']);
});

test('a long list in the head does not push the rest of it out', async () => {
  const xml = `<shop><all>${'<c>x</c>'.repeat(600)}</all><currency>EUR</currency><group><name>G</name><item/></group></shop>`;
  expect((await readNodes(xml, (node) => node.xpath('concat(../name, /shop/currency)').get())).values).toEqual([
    'GEUR',
  ]);
});

test('it reads no further ahead than a chunk or two, and lets the stream go when it is left', async () => {
  let pulled = 0;
  const stream = Readable.from(
    (function* endless() {
      yield '<rss>';
      for (; ; pulled += 1) yield '<item>a</item>'.repeat(1000);
    })(),
    { highWaterMark: 1 },
  );
  let count = 0;
  for await (const _ of iterateNodes(stream, { tag: 'item' })) if (++count === 5000) break;
  expect([pulled < 9, stream.destroyed]).toEqual([true, true]);
});

describe('limits', () => {
  const laughs = Array.from({ length: 12 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`).join(
    '',
  );

  test.each([
    ['entities that multiply', `<!DOCTYPE r [<!ENTITY e0 "">${laughs}]>${feed('a', '&e12;')}`, /entities expand/],
    ['an entity that holds itself', `<!DOCTYPE r [<!ENTITY e "&e;">]>${feed('a', '&e;')}`, /entities expand/],
    ['deep nesting', feed('a', '<d>'.repeat(2000)), /^line 3: .* 1,000 deep/],
    ['an endless text', feed('a', 'x'.repeat(40 * 1024 * 1024)), /^line 3: .* over 16 MiB/],
  ])('%s end the feed', async (_, xml, error) =>
    expect(await readNodes(xml, textOf)).toMatchObject({ values: ['a'], error: expect.stringMatching(error) }),
  );

  test.each([18, 1])('a record past the limit, in %i parts, is left out, and the rest are read', async (parts) => {
    const huge = `<t>${'x'.repeat((18 / parts) * 1024 * 1024)}</t>`.repeat(parts);
    expect(await readNodes(feed('a', huge, 'b'), textOf)).toEqual({
      values: ['a', 'b'],
      warnings: [expect.stringMatching(/over 16 MiB/)],
    });
  });

  test('a lost end tag early in a large feed loses no record', async () => {
    const { values } = await readNodes(
      feed(...Array(300).fill('x'.repeat(100_000))).replace('</item>', ''),
      (node) => textOf(node).length,
    );
    expect(values).toEqual(Array(300).fill(100_000));
  });
});

describe('properties', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  const DEBRIS = [
    '<',
    '>',
    '&',
    '"',
    "'",
    '</item>',
    '<item>',
    '<![CDATA[',
    ']]>',
    '<!--',
    '<?',
    '<!DOCTYPE [',
    '/',
    '=',
    '&#',
    '\r',
    '\xff',
    '\0',
    '{',
    ',',
    '\n',
  ];
  const mutated = (texts) =>
    fc
      .tuple(texts, fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom('', ...DEBRIS)), { maxLength: 4 }))
      .map(([text, edits]) =>
        edits.reduce((all, [place, length, debris]) => {
          const at = place % (all.length + 1);
          return bytes(all.subarray(0, at), Buffer.from(debris, 'latin1'), all.subarray(at + length));
        }, Buffer.from(text)),
      );

  test('records are those of libxml2, however the feed is split into chunks', async () => {
    const describeNode = (evaluate) =>
      ['string()', 'count(.//*)', 'string(.//@*)', 'namespace-uri(*)', 'count(ancestor::*)'].map(evaluate).join('|');
    await fc.assert(
      fc.asyncProperty(documents(withCdata), sizes, async (xml, some) => {
        const document = XmlDocument.fromString(xml);
        const theirs = document
          .find("//*[name()='a'][not(ancestor::*[name()='a'])]")
          .map((node) => describeNode((query) => node.eval(query)));
        document.dispose();
        const { values } = await readNodes(
          split(PADDING + xml, some),
          (node) => describeNode((query) => node.xpath(query).get()),
          { tag: 'a' },
        );
        expect(values).toEqual(theirs);
      }),
      { seed: 5, numRuns: 150 },
    );
  });

  test('a mutated feed neither hangs nor crashes, and gives the same in any split', async () => {
    await fc.assert(
      fc.asyncProperty(mutated(documents(withCdata)), sizes, async (content, some) => {
        const read = async (input) => {
          const { values, error } = await readNodes(input, (node) => node.get(), { tag: ['item', 'a'] });
          return { values, error };
        };
        expect(
          await read(split(bytes(PADDING, content), [PADDING.length, ...some, ...Array(400).fill(some[0])])),
        ).toEqual(await read(bytes(PADDING, content)));
      }),
      { seed: Number(process.env.SEED ?? 6), numRuns: 600 },
    );
  });

  test.each([
    ['json', '{"a": [1, {"b": "x\\n"}], "c": 12345678901234567890}', { json: '$..*', many: true }],
    ['jsonl', '{"a": 1}\n{"a": "é"}\n', { json: 'a' }],
    ['csv', 'Title\na;b\n1;"x\n""y"""\n2;z\n', { column: 'b' }],
    [
      'html',
      '<p itemscope itemtype=/A><b itemprop=b>1</b><script type="application/ld+json">{"@type":"A","b":2}</script>',
      { structured: 'A.b' },
    ],
  ])('mutated %s neither hangs nor crashes', async (format, text, field) => {
    await fc.assert(
      fc.asyncProperty(mutated(fc.constant(text)), sizes, async (content, some) => {
        const rules = { format, fields: { field } };
        expect((await readWith(content, rules, { sizes: some })).values).toEqual(
          (await readWith(content, rules)).values,
        );
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
