import type { Base } from '../page.ts';
import { readDate } from './date.ts';
import { Doubt } from './doubt.ts';
import { type Money, readMoney } from './money.ts';
import { readNumber } from './number.ts';

export { Doubt, type Money };
export type Scalar = string | number | boolean | Money;

interface Setting {
  locale?: string | undefined;
  base?: Base;
}

const YES = /^(?:true|yes|y|on|1|sí|si|sim|oui|ja|tak|да|はい|是|כן|✓|✔)$/i;
const NO = /^(?:false|no|n|off|0|não|non|nein|nee|nej|nie|нет|いいえ|否|לא|✗|✘)$/i;

/** Longer text is a paragraph, and whatever number it holds is not the value. */
const LONGEST_FIGURE = 200;

const ifShort =
  (read: (text: string, locale: string | undefined) => Scalar | Doubt) =>
  (text: string, { locale }: Setting): Scalar | Doubt =>
    text.length > LONGEST_FIGURE
      ? new Doubt('is too long to be one value; use a narrower rule or a regex')
      : read(text, locale);

const READERS = {
  text: (text) => text,
  html: (text) => text,
  number: ifShort(readNumber),
  money: ifShort(readMoney),
  date: ifShort(readDate),
  url: (text, { base }) => (base ? base.resolve(text) : URL.parse(text))?.href ?? new Doubt('is not a whole URL'),
  boolean: (text) => YES.test(text) || (NO.test(text) ? false : new Doubt('is neither yes nor no')),
} satisfies Record<string, (text: string, setting: Setting) => Scalar | Doubt>;

export type ValueType = keyof typeof READERS;
export const VALUE_TYPES = Object.keys(READERS) as [ValueType, ...ValueType[]];

export const convert = (text: string, type: ValueType, setting: Setting = {}): Scalar | Doubt =>
  READERS[type](text, setting);
