import { z } from 'zod';
import { compileCss, compileRegex, VALUE_TYPES } from '../extract/index.ts';
import { didYouMean } from '../nearest.ts';
import { headers } from './headers.ts';
import { asList, count, expecting, flag, listOf, oneOf, optional, section, text, textLike } from './shapes.ts';
import { bytesIn } from './units.ts';

const css = () => text('a CSS selector', (selector) => void compileCss(selector));
const RULE = 'a rule such as { css: h2 }';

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

const field = section(
  {
    css: css().describe('A CSS selector, with ::text or ::attr(name) if you wish.'),
    regex: optional(
      z.string({ error: expecting('a regular expression, in quotes') }).check(({ value, issues }) => {
        try {
          compileRegex(value);
        } catch (error) {
          issues.push({ code: 'custom', input: value, message: `${(error as Error).message}.` });
        }
      }),
    ).describe('Keeps the first group of the match, or all of the match if it has no group.'),
    type: optional(oneOf(VALUE_TYPES)).describe('Default: text.'),
    many: optional(flag()).describe('Gives a list of every match.'),
    required: optional(flag()).describe('Drops a record that has no value here.'),
    personal: optional(flag()).describe('Marks a field that identifies a person. Exports mask it.'),
    from: optional(oneOf(['page', 'record'])).describe('With page, the rule searches the whole page.'),
  },
  RULE,
);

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

const FOLLOW = 'site, or a list of rules such as [{ css: a.next }]';
const follow = z.preprocess(
  (input) => (typeof input === 'string' ? input.trim().toLowerCase() : asList(input)),
  z.union([z.literal('site'), z.array(section({ css: css() }, RULE)).meta({ orOne: true })], {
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

export const source = section({
  name: text('a name').describe('Receipts and summaries call the source by this name.'),
  start: listOf(startUrl, 'a URL or a list of URLs').describe('The pages to begin with.'),
  follow: optional(follow).describe('site: every link on the same origin. Or rules that select links. Default: none.'),
  match: patterns().describe('Path patterns, as in robots.txt, of the pages to take records from. Default: all.'),
  exclude: patterns().describe('Path patterns of the pages to leave unvisited.'),
  limits: optional(
    section({
      pages: optional(count(1)).describe('The most pages to read.'),
      depth: optional(count(0)).describe('The most links to follow from a start URL.'),
      bytes: optional(size).describe('The most to read in all, such as 200 MB.'),
    }),
  ),
  each: optional(
    section(
      {
        css: css().refine(
          (selector) => !/::(?:text|attr)/.test(selector),
          'must select elements, not ::text or ::attr().',
        ),
      },
      RULE,
    ),
  ).describe('The elements that are one record each. Default: the page is one record.'),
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
    "Request headers for the start URLs' origins. A variable's name in ${…} reads the environment.",
  ),
  fields: fields.describe('What to collect: a name and a rule for each field.'),
}).check(({ value, issues }) => {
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
