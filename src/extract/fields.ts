import { type Element, outerHtml, type ParentNode } from '../documents/index.ts';
import { MannerlyError, messageOf } from '../errors.ts';
import { clipped } from '../wording.ts';
import { compileCss, type Match } from './css.ts';
import { addressesIn, type Page } from './page.ts';
import { collapsed, textOf } from './text.ts';
import { convert, Doubt, type Scalar, type ValueType } from './values/convert.ts';
import { decimalMarkOf } from './values/number.ts';

/** A way to select part of a document. */
export interface Rule {
  css: string;
}

export interface FieldRule extends Rule {
  regex?: string | undefined;
  type?: ValueType | undefined;
  many?: boolean | undefined;
  required?: boolean | undefined;
  from?: 'page' | 'record' | undefined;
}

export interface RecordRules {
  each?: Rule | undefined;
  fields: Record<string, FieldRule>;
  locale?: string | undefined;
}

export type Value = Scalar | null | (Scalar | null)[];

/** Why a field is null although its rule matched. */
export interface Problem {
  field: string;
  /** The text that was found, cut to 200 characters. */
  text: string;
  problem: string;
}

export interface Extracted {
  values: Record<string, Value>;
  problems: Problem[];
  /** The first `required` field that has no value. Such a record is not kept. */
  lacks?: string;
}

/** The rule as a receipt shows it. */
export const ruleText = (rule: Rule): string => `css:${rule.css}`;

export const isEmpty = (value: Value | undefined): boolean =>
  Array.isArray(value) ? value.every((item) => item === null) : value === null || value === undefined;

export function compileRegex(source: string): RegExp {
  // Python's spellings, for rules that come from Scrapy.
  const [, flags = '', pattern = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source.replaceAll('(?P<', '(?<')) ?? [];
  try {
    return new RegExp(pattern, `gu${flags}`);
  } catch {
    // Unicode mode refuses harmless escapes, such as `\-`.
  }
  try {
    return new RegExp(pattern, `g${flags}`);
  } catch (cause) {
    throw new MannerlyError(
      'bad-rule',
      `"${source}" is not a regular expression: ${messageOf(cause).split(': ').at(-1)}`,
    );
  }
}

function stringOf(match: Match, { type, regex }: FieldRule): string {
  if (type === 'html') return typeof match === 'string' ? match : outerHtml(match);
  if (type === 'url' && typeof match === 'string') return match.trim();
  if (typeof match === 'string') return collapsed(match);
  const meant = type === 'url' ? addressesIn(match)[0] : type === 'date' && !regex ? match.attribs.datetime : undefined;
  return meant?.trim() || collapsed(textOf(match, type === 'number' || type === 'money'));
}

/** What makes a value doubtful by where it stands, although its text alone would convert. */
function doubtOf(
  text: string,
  match: Match,
  { type, css, regex }: FieldRule,
  locale: string | undefined,
): Doubt | undefined {
  const isElement = typeof match !== 'string';
  if (type === 'url' && !regex && !/^(?:https?:\/)?\/\S*$/i.test(text)) {
    if (isElement ? addressesIn(match).length === 0 : !css.includes('::attr'))
      return new Doubt('is words, and no link');
  }
  const isForMachines = isElement ? match.name === 'meta' : css.includes('::attr');
  const isOpen = (type === 'number' || type === 'money') && isForMachines && /^[1-9]\d{0,2}\.\d{3}$/.test(text);
  return isOpen && locale && decimalMarkOf(locale) === ','
    ? new Doubt('is in an attribute, where a point may be decimal in any locale')
    : undefined;
}

function compileField(name: string, rule: FieldRule, locale: string | undefined) {
  const query = compileCss(rule.css);
  const regex = rule.regex === undefined ? undefined : compileRegex(rule.regex);

  return (scope: ParentNode, page: Page, problems: Problem[]): Value => {
    const values: (Scalar | null)[] = [];
    const take = (text: string, match: Match): boolean => {
      const value =
        text === ''
          ? null
          : (doubtOf(text, match, rule, locale) ?? convert(text, rule.type ?? 'text', { locale, page }));
      if (value instanceof Doubt) problems.push({ field: name, text: clipped(text, 200), problem: value.problem });
      values.push(value instanceof Doubt ? null : value);
      return !rule.many;
    };
    query.search(rule.from === 'page' ? page.root : scope, (match) => {
      const text = stringOf(match, rule);
      if (!regex) return take(text, match);
      for (const [whole, ...groups] of text.matchAll(regex)) {
        const kept = groups.length > 0 ? (groups.find((group) => group !== undefined) ?? '') : whole;
        if (take(kept.trim(), match)) return true;
      }
      return false;
    });
    return rule.many ? values : (values[0] ?? null);
  };
}

/** Compiles a source's rules once, into a function from a page to its records. */
export function compileRecords({ each, fields, locale }: RecordRules): (page: Page) => Extracted[] {
  const scopes = each && compileCss(each.css);
  const readers = Object.entries(fields).map(([name, rule]) => ({
    name,
    rule,
    read: compileField(name, rule, locale),
  }));

  return (page) =>
    (scopes?.all(page.root).filter((match): match is Element => typeof match !== 'string') ?? [page.root]).map(
      (scope) => {
        const record: Extracted = { values: {}, problems: [] };
        for (const { name, rule, read } of readers) {
          const value = read(scope, page, record.problems);
          record.values[name] = value;
          if (rule.required && isEmpty(value)) record.lacks ??= name;
        }
        return record;
      },
    );
}
