// What a page says beyond what its own URL does, as a few numbers. One that the crawl has not met means that the page is new.
import { unescape as decoded } from 'node:querystring';
import { quickHash } from '../../quick-hash.ts';
import { type Family, familyOf } from './families.ts';

const MARKUP = /<(script|style)\b[\s\S]*?(?:<\/\1|$)|<!--[\s\S]*?(?:-->|$)|<[^<>]*>/gi;
const IMAGE = /<img\b[^<>]*?\ssrc=["']?([^"'\s<>]+)/gi;
const WORD = /\d+[.,]\d+(?![.,]?\d)|[\p{L}\p{M}\p{N}]+/gu;
const TIME = /\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\d+(?::\d\d)+|\d\d?\.\d\d?\.\d{4}/g;

const wordsIn = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/&#?\w+;/g, ' ')
    .match(WORD) ?? [];

/** Whether a word only echoes the URL: a filter that is set, or a date near the one that is shown. */
function echoOf({ pathname, search }: URL, { kind }: Family): (word: string) => boolean {
  const own = new Set(wordsIn(decoded(kind === 'filters' && search ? search : pathname + search)));
  const isSmall = (word: string): boolean => /^\d\d?$/.test(word) && Number(word) <= 31;
  if (kind === 'calendar')
    return (word) => isSmall(word) || [-1, 0, 1].some((step) => own.has(String(Number(word) + step)));
  if (kind === 'session') return (word) => word.length > 3 && search.toLowerCase().includes(word);
  return search
    ? (word) => own.has(word) && (isSmall(word) || /\D/.test(word))
    : (word) => own.has(word) && !/\d/.test(word);
}

/** Nothing for a page that cannot lead on into a trap. `records` are its values, as JSON. */
export function sketchOf(url: URL, html: string, records: string[], links: URL[]): number[] | undefined {
  const family = familyOf(url);
  if (!family) return undefined;
  const families = links.map(familyOf);
  if (family.kind !== 'session' && !families.some((one) => one?.name === family.name)) return undefined;

  const texts = [...html.replace(MARKUP, '\0').split('\0'), ...records];
  const elsewhere = links.flatMap(({ href }, index) => {
    const one = families[index];
    return one?.page ?? (one?.name === family.name ? [] : href);
  });
  const pictures = [...html.matchAll(IMAGE)].map(([, source = '']) => source);
  if (family.kind === 'paging') return [quickHash([...texts, ...pictures, ...elsewhere].join())];
  const isEcho = echoOf(url, family);
  const said = texts.map((text) =>
    wordsIn(family.kind === 'calendar' ? text.replace(TIME, ' ') : text)
      .filter((word) => !isEcho(word))
      .join(' '),
  );
  return [...new Set([...said, ...pictures, ...elsewhere])].map(quickHash);
}
