import { inAscii } from './digits.ts';
import { Doubt } from './doubt.ts';

/** The one number in a text, not yet read, and what stands around it. */
export interface Figure {
  digits: string;
  before: string;
  after: string;
}

const ARABIC_DECIMAL = '\u066B';

/** Digits with marks between them. A space binds only before a group of exactly three. */
const FIGURE = /(?:(?<![\p{L}\d.,])[.,](?=\d))?\d+(?:[.,'\u066B\u066C]\d+| \d{3}(?!\d))*(?:e[+-]?\d+(?!\p{L}))?/giu;

/** `1.2k`, `1,5 Mio.` and `3万` are not 1.2, 1.5 and 3. A lone letter counts by its case: `5 m` is a length. */
const MAGNITUDES = [
  /^(?: ?[kKMB]|[mT])(?![\p{L}\p{No}])/u,
  /^ ?(?:bn|mn|mm?io|mia|mrd|mld|mln|mil|mila|tsd|tys|tis|[tm]kr|rb|ribu|jt|juta|cr|lacs?|млн|тыс|млрд|тис|אלף|ألف)(?!\p{L})/iu,
  /^ ?(?:thousand|tausend|lakh|crore|(?:m|b|tr)ill?[ij][oóa]|millon|millón|milh[aãoõ]|мил+и[оа]|тысяч|מיליון|مليون|[万萬億亿千百만억천])/iu,
  /^ ?\p{No}/u,
];

const decimalMarks = new Map<string, string>();

export function decimalMarkOf(locale: string): string {
  let mark = decimalMarks.get(locale);
  if (!mark) {
    mark = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(0.5).includes(',') ? ',' : '.';
    decimalMarks.set(locale, mark);
  }
  return mark;
}

export function figureIn(written: string): Figure | Doubt {
  const text = inAscii(written);
  const [first, second] = text.matchAll(FIGURE);
  if (!first) return new Doubt('holds no number');
  if (/^(?:#[A-Z/]+0!|Err:\d+)$/.test(text)) return new Doubt("is a spreadsheet's error");
  if (second) return new Doubt('holds more than one number; pick one with a narrower rule or a regex');
  const after = text.slice(first.index + first[0].length);
  if (MAGNITUDES.some((magnitude) => magnitude.test(after))) {
    return new Doubt('has a fraction, or a word such as "k" or "million", that changes its size');
  }
  return { digits: first[0], before: text.slice(0, first.index), after };
}

/** Thousands in threes, or India's twos and then a three. */
const isGrouped = (groups: string[]): boolean =>
  /^[1-9]\d{0,2}(?:_\d{3})+$|^[1-9]\d?(?:_\d{2})+_\d{3}$/.test(groups.join('_'));

/** The number if `decimal` is its decimal mark and any other mark parts its thousands. */
function reading(digits: string, decimal: string): string | undefined {
  const [whole = '', fraction = '0', more] = digits.split(decimal);
  if (more !== undefined || /\D/.test(fraction)) return undefined;
  const groups = whole.split(/\D/);
  const marks = new Set(whole.replace(/\d/g, ''));
  return marks.size === 0 || (marks.size === 1 && isGrouped(groups)) ? `${groups.join('')}.${fraction}` : undefined;
}

/** `decimal` is the decimal mark, where something has settled it. It decides only what the text leaves open. */
export function amountOf({ digits }: Figure, negative: boolean, decimal: string | undefined): number | Doubt {
  const [mantissa = '', exponent = '0'] = digits.toLowerCase().split('e');
  const [point, comma] = mantissa.includes(ARABIC_DECIMAL)
    ? [reading(mantissa, ARABIC_DECIMAL)]
    : [reading(mantissa, '.'), reading(mantissa, ',')];
  const isOpen = point !== undefined && comma !== undefined && point !== comma;
  if (isOpen && !decimal) return new Doubt("could mean thousands or a fraction; set the source's locale");
  const plain = isOpen && decimal === ',' ? comma : (point ?? comma);
  if (plain === undefined) return new Doubt('has its digits grouped in no known way');
  const amount = Number(`${plain}e${exponent}`);
  if (!Number.isFinite(amount) || (exponent === '0' && amount > Number.MAX_SAFE_INTEGER)) {
    return new Doubt('has more digits than a number can hold; read it as text');
  }
  return negative && amount !== 0 ? -amount : amount;
}

/** A minus that touches what follows. In `A-12` and `Lamp - 12` it is only a dash. */
export const endsInMinus = (before: string): boolean => /(?<![\p{L}-])-$/u.test(before);

/** A dash that stands first and apart may be a bullet, and accountants write a loss in brackets. */
export function doubtOfSign(before: string, after: string, bracketsCount: boolean): Doubt | undefined {
  if (before === '- ') return new Doubt('has a dash before it, which may or may not be a minus');
  const inBrackets = bracketsCount && before.endsWith('(') && after.startsWith(')');
  return inBrackets ? new Doubt('is in brackets, which may or may not mean a negative amount') : undefined;
}

/** Some bookkeeping programs write the minus last. */
export const doubtOfDash = (after: string): Doubt | undefined =>
  /^-(?![\p{L}-])/u.test(after) ? new Doubt('has a dash after it, which may or may not be a minus') : undefined;

export function readNumber(text: string, locale: string | undefined): number | Doubt {
  const figure = figureIn(text);
  if (figure instanceof Doubt) return figure;
  const { digits, before, after } = figure;
  const amount = amountOf(figure, endsInMinus(before), locale && decimalMarkOf(locale));
  // `(22)` is how pages write a count.
  const isCount = Number.isInteger(amount) && !/[.,]\d\d?$/.test(digits);
  return doubtOfSign(before, after, !isCount) ?? doubtOfDash(after) ?? amount;
}
