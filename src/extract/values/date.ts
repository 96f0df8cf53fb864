import { inAscii } from './digits.ts';
import { Doubt } from './doubt.ts';
import { folded, monthNamed } from './months.ts';
import { splitTime } from './time-of-day.ts';

type Day = [year: number, month: number, day: number];

const NO_DATE = new Doubt('holds no date with a day, a month and a year of four digits');
const dayFirst = new Map<string, boolean>();

/** A locale that writes the year first says nothing about a date that has it last. */
function writesDayFirst(locale: string): boolean | undefined {
  if (!dayFirst.has(locale)) {
    const parts = new Intl.DateTimeFormat(locale).formatToParts(0).filter(({ type }) => type !== 'literal');
    if (parts[0]?.type === 'year') return undefined;
    dayFirst.set(locale, parts[0]?.type === 'day');
  }
  return dayFirst.get(locale);
}

function inFigures(numbers: string[], mark: string | undefined, locale: string | undefined): Day | Doubt {
  const [a = 0, b = 0, c = 0] = numbers.map(Number);
  if (numbers[0]?.length === 4) return [a, b, c];
  if (numbers[2]?.length !== 4) return NO_DATE;
  const isDayFirst = a > 12 || a === b ? true : b > 12 ? false : locale ? writesDayFirst(locale) : undefined;
  if (isDayFirst === undefined) return new Doubt("could have the day or the month first; set the source's locale");
  // Where the month comes first, dates are not written with dots.
  if (!isDayFirst && mark === '.' && b <= 12)
    return new Doubt("has dots, as where the day comes first, and the source's locale has the month first");
  return isDayFirst ? [c, b, a] : [c, a, b];
}

const NAME = String.raw`(?<month>[\p{L}\p{M}]+)`;
const DAY = String.raw`(?<!\d)(?<day>\d\d?)(?!\d)(?:st|nd|rd|th|er|[ºo°])?`;
const YEAR = String.raw`(?<!\d)\d{4}(?!\d)`;

/** The day must stand right beside its month: `Vol. 3, May 2026` and `May 2026, 5 min` hold no date. */
const ORDERS = [
  String.raw`${DAY}[ ./-]*(?:(?:de|of|di) |d')?${NAME}\D*${YEAR}`,
  String.raw`${NAME}[ ./-]*(?:the )?${DAY}\D+${YEAR}`,
  `${YEAR}[ .,/-]*${NAME}[ ./-]*${DAY}`,
].map((order) => new RegExp(order, 'u'));

function inWords(text: string, numbers: string[], locale: string | undefined): Day | Doubt {
  const year = numbers.find(({ length }) => length === 4);
  const readings = ORDERS.map((order) => order.exec(text)?.groups).filter((groups) => groups !== undefined);
  for (const { day, month: name = '' } of readings) {
    const month = monthNamed(name, locale);
    if (month) return [Number(year), month, Number(day)];
  }
  const namesMonth = text.match(/[\p{L}\p{M}]+/gu)?.some((word) => monthNamed(word, locale));
  return readings.length === 0 || namesMonth
    ? NO_DATE
    : new Doubt("has no month's name that is known; set the source's locale");
}

/** Three numbers with one kind of mark between them, or with the words for year and month of East Asia. */
const IN_FIGURES = /\d ?([-./ ]) ?\d+ ?\1 ?\d|\d ?[年년] ?\d+ ?[月월] ?\d|^\s*\d{8}\s*$/;

function dayIn(text: string, locale: string | undefined): Day | Doubt {
  const numbers = /^\s*(\d{4})(\d\d)(\d\d)\s*$/.exec(text)?.slice(1) ?? text.match(/\d+/g) ?? [];
  if (numbers.length < 3) return inWords(text, numbers, locale);
  const figures = numbers.length === 3 && IN_FIGURES.exec(text);
  if (!figures) return new Doubt('holds more than a date; pick the date with a narrower rule or a regex');
  return inFigures(numbers, figures[1], locale);
}

/** ISO 8601: the date alone, or with the time and the offset if the text gives them. No zone is ever assumed. */
export function readDate(written: string, locale: string | undefined): string | Doubt {
  const text = folded(inAscii(written))
    .replace(/(\d)t(\d\d:\d\d)(?=[+-])/, '$1 $2:00')
    .replace(/(\d)t(\d)/, '$1 $2')
    .replace(/(\d{1,2})[時时시] ?(\d\d)[分분]/, '$1:$2');
  const split = splitTime(text);
  if (split instanceof Doubt) return split;
  const day = dayIn(split.rest, locale);
  if (day instanceof Doubt) return day;
  const [year, month, date] = day;
  if (year < 1500 || year > 2400) return new Doubt('has a year that may belong to another calendar');
  const moment = new Date(Date.UTC(year, month - 1, date));
  if (moment.getUTCMonth() !== month - 1 || moment.getUTCDate() !== date)
    return new Doubt('is a day that does not exist');
  return moment.toISOString().slice(0, 10) + split.time;
}
