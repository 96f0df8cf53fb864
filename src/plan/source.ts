import { z } from 'zod';
import { messageOf } from '../errors.ts';
import {
  checkTags,
  compileRegex,
  compileRule,
  FORMATS,
  formatsFor,
  kindOf,
  Reader,
  RULE_KINDS,
  type RuleKind,
  VALUE_TYPES,
} from '../extract/index.ts';
import { didYouMean } from '../nearest.ts';
import { listed } from '../wording.ts';
import { headers } from './headers.ts';
import { asList, count, expecting, flag, listOf, oneOf, optional, section, text, textLike } from './shapes.ts';
import { bytesIn } from './units.ts';

const RULE = 'a rule such as { css: h2 }';

const WANTED: Record<RuleKind, [wanted: string, description: string]> = {
  css: ['a CSS selector', 'A CSS selector, with ::text or ::attr(name) if you wish.'],
  xpath: ['an XPath expression', 'XPath 1.0. A name with no prefix matches whatever its default namespace.'],
  json: ['a JSONPath query', 'JSONPath (RFC 9535), where $ is the record.'],
  column: ["a column's name", 'The name of a CSV column.'],
  structured: [
    'a path such as Product.offers.price',
    'JSON-LD, microdata or Open Graph, as Product.offers.price or og:title.',
  ],
};

const ruleKey = (kind: RuleKind) =>
  text(WANTED[kind][0], (written) => void compileRule({ [kind]: written }))
    .optional()
    .describe(WANTED[kind][1]);

const RULE_KEYS = {
  css: ruleKey('css'),
  xpath: ruleKey('xpath'),
  json: ruleKey('json'),
  column: ruleKey('column'),
  structured: ruleKey('structured'),
};

/** A mapping with exactly one of the keys that make a rule, and perhaps others. */
function rule<Shape extends z.ZodRawShape>(shape: Shape, kinds: readonly string[] = RULE_KINDS) {
  return section(shape, RULE).check(({ value, issues }) => {
    const [first, second] = kinds.filter((kind) => (value as Record<string, unknown>)[kind] !== undefined);
    if (!first && issues.length === 0)
      issues.push({ code: 'custom', input: value, message: `needs one of ${listed(kinds, 'or')}.` });
    if (second)
      issues.push({
        code: 'custom',
        input: value,
        path: [second],
        message: `is a second rule, beside ${first}. Keep one.`,
      });
  });
}

const startUrl = text('a URL', (written) => {
  const url = /^https?:\/\/\S/i.test(written) ? URL.parse(written) : null;
  if (!url) return `"${written}" is not a whole URL. Start it with https:// or http://.`;
  if (/[\s,]https?:\/\//i.test(written.split('?')[0] ?? '')) return 'holds several URLs. Write them as a list.';
  return !!(url.username || url.password) && 'holds a user name or a password, which would be stored. Use headers.';
});

const patterns = () =>
  optional(
    listOf(
      textLike('a path pattern that starts with / or *', (pattern) => /^[/*]/.test(pattern)),
      'a path pattern',
    ),
  );

const field = rule({
  ...RULE_KEYS,
  regex: optional(
    z.string({ error: expecting('a regular expression, in quotes') }).check(({ value, issues }) => {
      try {
        compileRegex(value);
      } catch (error) {
        issues.push({ code: 'custom', input: value, message: `${messageOf(error)}.` });
      }
    }),
  ).describe('Keeps the first group of the match, or all of the match if it has no group.'),
  type: optional(oneOf(VALUE_TYPES)).describe('Default: text.'),
  many: optional(flag()).describe('Gives a list of every match.'),
  required: optional(flag()).describe('Drops a record that has no value here.'),
  personal: optional(flag()).describe('Marks a field that identifies a person. Exports mask it.'),
  from: optional(oneOf(['page', 'record'])).describe('With page, the rule searches the whole page.'),
});

const fields = z
  .record(z.string(), field, { error: expecting('a mapping of names to rules, such as title: { css: h1 }') })
  .check(({ value, issues }) => {
    if (Object.keys(value).length === 0)
      issues.push({ code: 'custom', input: value, message: 'is empty. Name at least one field.' });
    for (const name of Object.keys(value).filter((key) => /^_provenance|^$/.test(key))) {
      issues.push({
        code: 'custom',
        input: name,
        path: [name],
        message: "is a name that the record's receipt uses. Choose another.",
      });
    }
  });

const FOLLOW = 'site, sitemaps, or a list of rules such as [{ css: a.next }]';
const follow = z.preprocess(
  (input) => (typeof input === 'string' ? input.trim().toLowerCase() : asList(input)),
  z.union([z.enum(['site', 'sitemaps']), z.array(rule(RULE_KEYS)).meta({ orOne: true })], {
    error: expecting(FOLLOW),
  }),
);

function isLocale(locale: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    return false;
  }
}

const size = z.union([z.int().min(1), textLike('a size such as 200 MB', (bytes) => bytesIn(bytes) > 0)], {
  error: expecting('a size such as 200 MB'),
});

const limits = optional(
  section({
    pages: optional(count(1)).describe('The most pages to read.'),
    depth: optional(count(0)).describe('The most links to follow from a start URL.'),
    bytes: optional(size).describe('The most to read in all, such as 200 MB.'),
  }),
);

/** What a spider shares with a source. */
export const spiderSettings = section({
  name: text('a name'),
  startUrls: optional(listOf(startUrl, 'a URL')),
  sitemapUrls: optional(listOf(startUrl, 'a URL')),
  requestHeaders: optional(headers),
  limits,
});

const { column, ...EACH_KEYS } = RULE_KEYS;
const each = rule(
  {
    ...EACH_KEYS,
    css: EACH_KEYS.css.refine(
      (selector) => !/::(?:text|attr)/.test(selector ?? ''),
      'must select elements, not ::text or ::attr().',
    ),
    tag: listOf(
      text('a tag', (tag) => void checkTags(tag)),
      'a tag',
    )
      .optional()
      .describe('The tag of the records of an XML feed, or several.'),
  },
  [...Object.keys(EACH_KEYS), 'tag'],
);

export const source = section({
  name: text('a name').describe('Receipts and summaries call the source by this name.'),
  start: listOf(startUrl, 'a URL or a list of URLs').describe('The pages to begin with.'),
  follow: optional(follow).describe(
    'site: every link on the same origin. sitemaps: what its sitemaps list. Or rules that select links. Default: none.',
  ),
  match: patterns().describe('Path patterns, as in robots.txt, of the pages to take records from. Default: all.'),
  exclude: patterns().describe('Path patterns of the pages to leave unvisited.'),
  limits,
  format: optional(oneOf(FORMATS)).describe('Default: told by the start of each document, and by its type.'),
  each: optional(each).describe(
    'What is one record: a rule, or { tag } for XML that is streamed. Default: a page, or a row.',
  ),
  namespaces: optional(
    z.record(z.string(), text("a namespace's URI"), { error: expecting('a mapping of prefixes to URIs') }),
  ).describe("Prefixes for tags, XPath and CSS. Any other is the document's own."),
  strictNamespaces: optional(flag()).describe('As in the XPath standard: a name with no prefix has no namespace.'),
  key: optional(listOf(text("a field's name"), "a field's name")).describe(
    'The fields that identify a record across runs.',
  ),
  locale: optional(
    z.preprocess(
      (input) => (typeof input === 'string' ? input.replace('_', '-') : input),
      textLike('a locale such as en-US or de', isLocale),
    ),
  ).describe('How the site writes numbers and dates, such as en-US or de.'),
  headers: optional(headers).describe(
    "Request headers for the start URLs' origins. A value may read variables of the environment.",
  ),
  fields: fields.describe('What to collect: a name and a rule for each field.'),
}).check(({ value, issues }) => {
  if (issues.length > 0) return;
  const formats = formatsFor(value);
  if (formats.length === 0 || (value.format && !formats.includes(value.format))) {
    const kinds = [...new Set([...Object.keys(value.each ?? {}), ...Object.values(value.fields).map(kindOf)])];
    const message = `${listed(kinds, 'and')} cannot read ${formats.length > 0 ? value.format : 'one document'}. css and xpath are for HTML and XML, tag for XML, structured for HTML, json for JSON, and column for CSV.`;
    issues.push({ code: 'custom', input: value, path: [formats.length > 0 ? 'format' : 'fields'], message });
  } else if (value.strictNamespaces) {
    try {
      new Reader({ ...value, links: Array.isArray(value.follow) ? value.follow : [] });
    } catch (error) {
      issues.push({ code: 'custom', input: value, path: ['strictNamespaces'], message: `${messageOf(error)}.` });
    }
  }
  const names = Object.keys(value.fields);
  value.key?.forEach((name, index) => {
    if (names.includes(name)) return;
    issues.push({
      code: 'custom',
      input: name,
      path: ['key', index],
      message: `"${name}" is not a field.${didYouMean(name, names)}`,
    });
  });
});

export type Source = z.output<typeof source>;
