// A trap is a family of URLs without end, whose pages bring nothing new. This says which family a URL would be in.
import { looksRandom, MAY_BE_SESSION, parametersOf, without } from '../parameters.ts';

export type TrapKind = 'segments' | 'calendar' | 'session' | 'filters' | 'paging';

export const TRAP_KINDS: Record<TrapKind, string> = {
  segments: 'its path repeats itself',
  calendar: 'an endless calendar',
  session: 'session ids in URLs',
  filters: 'filters that multiply',
  paging: 'pages that are all the same',
};

export interface Family {
  kind: Exclude<TrapKind, 'segments'>;
  name: string;
  /** For a session: the URL without it. */
  page?: string;
}

const DATE = /(?<!\d)(1[89]\d\d|2\d{3})(?:[-/_.](?:0?[1-9]|1[0-2])|(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))(?!\d)/;
const OF_DATES = /[/?&_-](?:calendar\w*|[ck]alend[ae]r|cal|year|month|week|day|date)(?:[/=?.][^?&]*|.*[?&]\w+=)-?\d/i;
const PAGING = /^(?:page|paged|page_?n(?:o|um|umber)|pg|p|offset|start|skip)=\d*$/i;
const MOST_REPEATS = 3;

const segmentsOf = ({ pathname }: URL): string[] => pathname.split('/').filter(Boolean);
const shapeOf = (text: string): string => text.replace(/\d+/g, '0');
const isPaging = (parameter: string): boolean => PAGING.test(parameter);
const filtersOf = (url: URL): string[] =>
  parametersOf(url).flatMap((one) => (isPaging(one) ? [] : one.split(/,|\||%2C|%7C/i)));

export function familyOf(url: URL): Family | undefined {
  const { origin, pathname, search } = url;
  const segments = segmentsOf(url);
  const section = `${origin}/${shapeOf(segments[0] ?? '')}`;
  const session = parametersOf(url).find(
    (one) => MAY_BE_SESSION.test(one) || looksRandom(one.slice(one.indexOf('=') + 1)),
  );
  if (session)
    return {
      kind: 'session',
      name: `${origin}?${session.split('=', 1)}`,
      page: without(url, (one) => one === session).href,
    };
  if (DATE.test(pathname + search) || OF_DATES.test(pathname + search))
    return { kind: 'calendar', name: `calendar ${section}` };
  const filters = filtersOf(url);
  if (filters.length > 1 || /=.*\D/.test(filters[0] ?? ''))
    return { kind: 'filters', name: `filters ${origin}${pathname}` };
  if (!search && segments.length > 2 && !/^\d+$/.test(segments.at(-1) ?? ''))
    return { kind: 'filters', name: `filters ${section}/*` };
  return /\d/.test(pathname + search) ? { kind: 'paging', name: origin + shapeOf(pathname + search) } : undefined;
}

/** Whether a link adds to the filters of the page that holds it, or changes one of several. Paging does neither. */
export function multiplies(from: URL, to: URL): boolean {
  if (to.search) return filtersOf(to).length > 1 && filtersOf(to).join() !== filtersOf(from).join();
  const [before, after] = [segmentsOf(from), segmentsOf(to)];
  return after.length > 3 && after.length > before.length && before.every((segment) => after.includes(segment));
}

function repeatsIn(url: URL): number {
  const counts = new Map<string, number>();
  for (const part of [...segmentsOf(url), ...parametersOf(url)]) counts.set(part, (counts.get(part) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** A relative link on a page that answers to any path makes the path longer each time. */
export const growsByRepeating = (from: URL, to: URL): boolean =>
  repeatsIn(to) > MOST_REPEATS && repeatsIn(from) >= MOST_REPEATS && to.href.length > from.href.length;

export function yearIn({ pathname, search }: URL): number {
  const [, dated] = DATE.exec(pathname + search) ?? /[?&]y(?:ear)?=(\d{4})\b/i.exec(search) ?? [];
  return Number(dated);
}
