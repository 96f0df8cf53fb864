// Takes the dates out of what a calendar's page says, since those are new on every page.

const WRITTEN = /\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|\d+(?::\d\d)+|\d\d?[./]\d\d?[./]\d{4}|\d{4}[年/]\d\d?(?:[月/]\d\d?)?/g;

export const withoutWrittenDates = (text: string): string => text.replace(WRITTEN, ' ');

const namesByLanguage = new Map<string, Set<string>>();

/** Of the months and the weekdays, long and short: in English, and in the language that the page says it has. */
export function namesOfDates(html: string): Set<string> {
  const language = /<html[^<>]*\slang=["']?([a-z]{2,3})\b/i.exec(html)?.[1]?.toLowerCase() ?? 'en';
  let names = namesByLanguage.get(language);
  if (!names) {
    const dates = Array.from({ length: 12 }, (_, month) =>
      Array.from({ length: 7 }, (_, day) => Date.UTC(2001, month, day + 10)),
    ).flat();
    const formats = ['en', language].flatMap((locale) =>
      (['long', 'short'] as const).flatMap((style) =>
        [{ month: style }, { month: style, weekday: style, day: 'numeric' } as const].map(
          (parts) => new Intl.DateTimeFormat(locale, parts),
        ),
      ),
    );
    names = new Set(
      formats.flatMap((format) =>
        dates.flatMap(
          (date) =>
            format
              .format(date)
              .toLowerCase()
              .match(/[\p{L}\p{M}]+/gu) ?? [],
        ),
      ),
    );
    namesByLanguage.set(language, names);
  }
  return names;
}

export const isYear = (word: string): boolean => /^(?:1[89]|2\d)\d\d$/.test(word);

export const mayBeDay = (word: string): boolean => /^(?:[012]?\d|3[01])(?:st|nd|rd|th)?$/.test(word);

/** A month's page lists all its days. */
export const listsDays = (words: string[]): boolean => new Set(words.filter(mayBeDay)).size >= 28;
