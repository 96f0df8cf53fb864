import { hasNoFraction, isWrittenWith, type Sign, signAt } from './currencies.ts';
import { Doubt } from './doubt.ts';
import { amountOf, decimalMarkOf, doubtOfDash, doubtOfSign, endsInMinus, figureIn } from './number.ts';

export interface Money {
  amount: number;
  /** An ISO 4217 code. A sign that several currencies share, such as `kr`, stays as written unless the locale settles it. */
  currency: string | null;
}

/** Where these are written before the amount, a comma parts thousands. */
const COMMA_GROUPS = new Set(['USD', 'GBP', 'INR', 'CNY', 'AUD', 'NZD', 'HKD', 'SGD', 'ILS', 'THB', 'PHP']);

/** The decimal mark for `1,299` and `1.299`, as far as the currency and the locale settle it and agree. */
function decimalMarkFor(
  digits: string,
  sign: Sign | undefined,
  leads: boolean,
  locale: string | undefined,
): string | Doubt | undefined {
  if (sign && hasNoFraction(sign.currency)) return digits.includes(',') ? '.' : ',';
  const byLocale = locale && decimalMarkOf(locale);
  if (!sign || !leads || !COMMA_GROUPS.has(sign.currency) || !/^[1-9]\d{0,2},\d{3}$/.test(digits)) return byLocale;
  return byLocale === ',' ? new Doubt("means thousands by its currency, and a fraction by the source's locale") : '.';
}

/** Of the signs around an amount, a symbol counts, unless a code beside it says which of its currencies is meant. */
function chosen(nearest: (Sign | undefined)[], further: (Sign | undefined)[]): Sign | undefined {
  const isCode = (sign: Sign | undefined): sign is Sign => !!sign && /^[A-Z]{3}$/.test(sign.written);
  const symbol = nearest.find((sign) => sign && !isCode(sign));
  const codes = [...nearest, ...further].filter(isCode);
  return symbol ? (codes.find(({ currency }) => isWrittenWith(currency, symbol.written)) ?? symbol) : codes[0];
}

/** `45L`, `99 cents` and `250 tys. zł`: a word that touches the amount, or parts it from its sign, may change it. */
function hasUnknownUnit(after: string, locale: string | undefined): boolean {
  const word = /^ ?[\p{Ll}\p{Lu}]+\.? ?/u.exec(after)?.[0];
  const isSmallChange = /^ ?(?:[%¢]|(?:cents?|cts?|pence|p|øre|öre|gr)(?!\p{L}))/iu.test(after);
  return (
    isSmallChange ||
    /^[\p{Ll}\p{Lu}]{1,3}(?!\p{L})/u.test(after) ||
    (!!word && !!signAt('start', after.slice(word.length), locale))
  );
}

export function readMoney(text: string, locale: string | undefined): Money | Doubt {
  const figure = figureIn(text);
  if (figure instanceof Doubt) return figure;
  const before = figure.before.replace(/[. -]{1,4}$/, '');
  // `129,-` and `129:-` are whole amounts.
  const after = figure.after.replace(/^(?:[.,:]-{1,2})? ?/, '');
  const leading = signAt('end', before, locale);
  const trailing = signAt('start', after, locale);
  if (!trailing && hasUnknownUnit(figure.after, locale)) {
    return new Doubt('is followed by a unit that may change its size, such as cents or a percentage');
  }

  const outerBefore = leading ? before.slice(0, -leading.written.length) : figure.before;
  const outerAfter = after.slice(trailing?.written.length);
  // `AU $12` is `AU$12`, but `BIG $12` names no dollar.
  const closedUp = leading?.written === '$' ? signAt('end', `${outerBefore.trimEnd()}$`, locale) : undefined;
  const near =
    closedUp && /^[A-Z]{2}\$$/.test(closedUp.written) && closedUp.currency !== closedUp.written ? closedUp : leading;
  const sign = chosen(
    [near, trailing],
    [
      leading && signAt('end', outerBefore.trimEnd(), locale),
      trailing && signAt('start', outerAfter.trimStart(), locale),
    ],
  );

  const decimal =
    doubtOfSign(outerBefore, outerAfter, true) ??
    doubtOfDash(figure.after) ??
    (trailing && doubtOfDash(outerAfter)) ??
    decimalMarkFor(figure.digits, sign, !!leading, locale);
  if (decimal instanceof Doubt) return decimal;
  const negative =
    endsInMinus(figure.before) || (!!leading && (figure.before.endsWith('-') || endsInMinus(outerBefore)));
  const amount = amountOf(figure, negative, decimal);
  return amount instanceof Doubt ? amount : { amount, currency: sign?.currency ?? null };
}
