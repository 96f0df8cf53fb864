/** Languages whose month names are read without a locale. */
const LANGUAGES = 'en es fr de it pt nl sv da nb fi pl cs hr ro hu tr el ru uk he ar hi id'.split(' ');

/** A name's month, from 1. It is 0 where languages disagree: `listopad` is October in Croatia, November in Poland. */
type Months = Map<string, number>;

const tables = new Map<string, Months>();

export const folded = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();

function monthsIn(languages: string[]): Months {
  const known = tables.get(languages.join());
  if (known) return known;
  const months: Months = new Map([['sept', 9]]);
  for (const language of languages) {
    for (const month of ['long', 'short'] as const) {
      // Many languages inflect the name after a day.
      for (const day of [undefined, 'numeric'] as const) {
        const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory', timeZone: 'UTC' });
        for (let number = 1; number <= 12; number += 1) {
          const part = format.formatToParts(Date.UTC(2001, number - 1)).find(({ type }) => type === 'month');
          const name = folded(part?.value ?? '').replace(/^de |^d’|[.\u05F3]$/g, '');
          months.set(name, (months.get(name) ?? number) === number ? number : 0);
        }
      }
    }
  }
  tables.set(languages.join(), months);
  return months;
}

/** The month that a folded word names, if it names one for certain. */
export function monthNamed(word: string, locale: string | undefined): number | undefined {
  const own = (locale && monthsIn([locale]).get(word)) || monthsIn(['en']).get(word);
  // Hebrew writes "in March" as one word.
  return own || monthsIn(LANGUAGES).get(word) || (word[0] === 'ב' ? monthsIn(['he']).get(word.slice(1)) : undefined);
}
