import { hasNoFraction, type Sign, signAt } from './currencies.ts';
import { Doubt } from './doubt.ts';
import { amountOf, decimalMarkOf, endsInMinus, figureIn } from './number.ts';

export interface Money {
  amount: number;
  /** An ISO 4217 code. A sign that several currencies share, such as `kr`, stays as written unless the locale settles it. */
  currency: string | null;
}

/** Where these are written before the amount, a comma parts thousands. */
const COMMA_GROUPS = new Set(['USD', 'GBP', 'INR', 'CNY', 'AUD', 'NZD', 'HKD', 'SGD', 'ILS', 'THB', 'PHP']);

/** The decimal mark, as far as the currency settles it for `1,299` and `1.299`. */
function decimalMarkFor(digits: string, sign: Sign | undefined, leads: boolean): string | undefined {
  if (sign && hasNoFraction(sign.currency)) return digits.includes(',') ? '.' : ',';
  return sign && leads && COMMA_GROUPS.has(sign.currency) && digits.includes(',') ? '.' : undefined;
}

export function readMoney(text: string, locale: string | undefined): Money | Doubt {
  const figure = figureIn(text);
  if (figure instanceof Doubt) return figure;
  if (/^ ?[%¢]|^p(?!\p{L})/u.test(figure.after))
    return new Doubt('is a percentage or in cents, not an amount of money');
  if (/^m(?!\p{L})/u.test(figure.after)) return new Doubt('has an "m" that may change its size');

  const before = figure.before.replace(/[. -]{1,4}$/, '');
  // `129,-` and `129:-` are whole amounts.
  const after = figure.after.replace(/^(?:[.,:]-{1,2})? ?/, '');
  const leading = signAt('end', before, locale);
  const trailing = signAt('start', after, locale);
  const outer = before.slice(0, before.length - (leading?.written.length ?? 0));
  const beside = [
    leading,
    trailing,
    leading && signAt('end', outer.trimEnd(), locale),
    trailing && signAt('start', after.slice(trailing.written.length).trimStart(), locale),
  ];
  // `CAD $12` and `$12 CAD`: the code says which dollar.
  const code = beside.find((sign) => sign && /^[A-Z]{3}$/.test(sign.written));
  // `AU $12` is `AU$12`.
  const closedUp = leading?.written === '$' ? signAt('end', `${outer.trimEnd()}$`, locale) : leading;
  const sign = code ?? closedUp ?? trailing;

  const inBrackets = outer.endsWith('(') && after.slice(trailing?.written.length).startsWith(')');
  if (inBrackets) return new Doubt('is in brackets, which may or may not mean a negative amount');
  const negative = endsInMinus(figure.before) || (!!leading && (figure.before.endsWith('-') || endsInMinus(outer)));
  const decimal = locale ? decimalMarkOf(locale) : decimalMarkFor(figure.digits, sign, !!leading);
  const amount = amountOf(figure, negative, decimal);
  return amount instanceof Doubt ? amount : { amount, currency: sign?.currency ?? null };
}
