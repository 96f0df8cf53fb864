import { expect, test } from 'vitest';
import { formatOf, markupOf, parseHtml } from '../index.ts';

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const bodyOf = (page, type) => /<body>(.*)<\/body>/s.exec(markupOf(parseHtml(page, type).root))[1];

test.each([
  ['the header', bytes([0x80, 0x93]), 'text/html; charset="ISO-8859-1"', '€“'],
  ['a meta tag', bytes('<meta charset=shift_jis>', [0x93, 0xfa, 0x96, 0x7b]), 'text/html', '日本'],
  ['a late meta tag', bytes(`<!--${'x'.repeat(3000)}--><meta charset=gbk>`, [0xd6, 0xd0]), 'text/html', '中'],
  ['the header over the meta tag', bytes('<meta charset=koi8-r>é'), 'text/html;charset=utf-8', 'é'],
  ['the mark over the header', bytes('\uFEFFé'), 'text/html; charset=latin1', 'é'],
  ['a UTF-16 mark', Buffer.from('\uFEFFé', 'utf16le'), 'text/html', 'é'],
  ['nothing, and valid UTF-8', bytes('é'), undefined, 'é'],
  ['nothing, and not UTF-8', bytes([0xe9]), 'text/html; charset=nonsense', 'é'],
])('takes the encoding from %s', (_, page, type, text) => expect(bodyOf(page, type)).toBe(text));

test('refuses a page that nests past the limit, and takes one just under it', () => {
  expect(bodyOf(bytes('<div>'.repeat(998)))).toHaveLength(998 * 11);
  expect(() => parseHtml(bytes('<div>'.repeat(1_000_000)))).toThrow(/more than 1,000 deep/);
  expect(bodyOf(bytes('<b><p>x</b></p>'.repeat(2000)))).toContain('<p><b>x</b></p>');
});

test.each([
  ['plain', 'TEXT/HTML; charset=utf-8', undefined, 'html'],
  ['\n<!DOCTYPE html>', 'application/octet-stream', undefined, 'html'],
  ['<?xml version="1.0"?><html>', 'application/xhtml+xml', 'xml', 'html'],
  ['<!-- feed --><rss>', 'text/html', undefined, 'xml'],
  ['<catalog>', 'text/html', 'xml', 'xml'],
  ['<catalog>', '', undefined, 'xml'],
  ['<table>', 'text/xml', undefined, 'xml'],
  ['Notice: x\n<?xml version="1.0"?>', 'text/plain', undefined, 'xml'],
  ['{"a":1}', 'text/html', 'json', 'json'],
  ['[Sale] lamps', 'text/html', undefined, 'html'],
  ['a;b', 'text/plain', 'csv', 'csv'],
  ['import os', 'text/plain', undefined, undefined],
])('%j served as "%s", where %s is expected, is %s', (start, type, expected, format) => {
  expect(formatOf(start, type, expected)).toBe(format);
});
