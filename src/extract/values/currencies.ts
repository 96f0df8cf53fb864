/** Signs that mean one currency, or that Unicode CLDR gives to one unless a locale says otherwise. */
const SIGNS = new Map(
  `€ EUR|euro EUR|euros EUR|£ GBP|$ USD|us$ USD|u$s USD|c$ CAD|ca$ CAD|can$ CAD|a$ AUD|au$ AUD|nz$ NZD|hk$ HKD|s$ SGD
   |cdn$ CAD|mex$ MXN|rd$ DOP|j$ JMD|e£ EGP|nt$ TWD|mx$ MXN|r$ BRL|¥ JPY|jp¥ JPY|円 JPY|yen JPY|cn¥ CNY|元 CNY|rmb CNY|₩ KRW|원 KRW|₹ INR|₽ RUB|руб RUB|₴ UAH
   |грн UAH|₪ ILS|ש"ח ILS|ש״ח ILS|₺ TRY|tl TRY|₫ VND|đ VND|฿ THB|บาท THB|₱ PHP|₦ NGN|₸ KZT|₾ GEL|zł PLN|kč CZK|ft HUF
   |lei RON|лв BGN|rp IDR|rm MYR|s/ PEN|sfr CHF|ر.س SAR|د.إ AED|ج.م EGP|د.ك KWD`
    .split('|')
    .map((pair) => pair.trim().split(' ') as [string, string]),
);

/** Signs that several currencies share, by the region of the locale. */
const BY_REGION: Record<string, Record<string, string>> = {
  $: {
    CA: 'CAD',
    AU: 'AUD',
    NZ: 'NZD',
    MX: 'MXN',
    AR: 'ARS',
    CL: 'CLP',
    CO: 'COP',
    UY: 'UYU',
    SG: 'SGD',
    HK: 'HKD',
    TW: 'TWD',
  },
  '¥': { CN: 'CNY' },
  元: { TW: 'TWD', HK: 'HKD' },
  '£': { EG: 'EGP' },
  kr: { SE: 'SEK', NO: 'NOK', DK: 'DKK', FO: 'DKK', GL: 'DKK', IS: 'ISK' },
  rs: { IN: 'INR', PK: 'PKR', LK: 'LKR', NP: 'NPR' },
  fr: { CH: 'CHF', LI: 'CHF' },
  lei: { MD: 'MDL' },
  r: { ZA: 'ZAR' },
};

const LONGEST_SIGN = 5;
let codes: Set<string> | undefined;

function currencyOf(written: string, locale: string | undefined): string | undefined {
  codes ??= new Set(Intl.supportedValuesOf('currency'));
  if (codes.has(written) || /^(?:eur|usd|gbp|chf)$/i.test(written)) return written.toUpperCase();
  const sign = written.toLowerCase();
  // Some other country's dollar.
  if (/^[A-Z]{1,3}\$$/.test(written))
    return SIGNS.get(sign) ?? (codes.has(written.slice(0, -1)) ? written.slice(0, -1) : written);
  const regions = Object.hasOwn(BY_REGION, sign) ? BY_REGION[sign] : undefined;
  if (!regions) return SIGNS.get(sign);
  return (locale && regions[new Intl.Locale(locale).maximize().region ?? '']) || (SIGNS.get(sign) ?? written);
}

export interface Sign {
  written: string;
  /** An ISO 4217 code, or the sign as written if that could be several. */
  currency: string;
}

/** The currency's sign at one end of `text`, which must not be the end of a longer word. */
export function signAt(end: 'start' | 'end', text: string, locale: string | undefined): Sign | undefined {
  for (let length = Math.min(LONGEST_SIGN, text.length); length > 0; length -= 1) {
    const cut = end === 'start' ? length : text.length - length;
    const written = end === 'start' ? text.slice(0, cut) : text.slice(cut);
    const splitsWord = /^[\p{Ll}\p{Lu}]{2}$/u.test(text.slice(Math.max(0, cut - 1), cut + 1));
    const currency = splitsWord ? undefined : currencyOf(written, locale);
    if (currency) return { written, currency };
  }
  return undefined;
}

const formats = new Map<string, { sign: string | undefined; hasFraction: boolean }>();

function formatOf(currency: string) {
  if (!formats.has(currency) && /^[A-Z]{3}$/.test(currency)) {
    const parts = new Intl.NumberFormat('en', {
      style: 'currency',
      currency,
      currencyDisplay: 'narrowSymbol',
    }).formatToParts(1);
    const sign = parts.find(({ type }) => type === 'currency')?.value;
    formats.set(currency, { sign, hasFraction: parts.some(({ type }) => type === 'fraction') });
  }
  return formats.get(currency);
}

/** Prices in rupiah and forint are whole, whatever the edition of CLDR says. */
export const hasNoFraction = (currency: string): boolean =>
  currency === 'IDR' || currency === 'HUF' || formatOf(currency)?.hasFraction === false;

/** Whether a code can say which of the currencies with this sign is meant. In `TOP 12 €` it is only a word. */
export const isWrittenWith = (code: string, sign: string): boolean =>
  formatOf(code)?.sign?.toLowerCase() === sign.toLowerCase();
