const IS_DIGIT = /\p{Nd}/u;

/** Unicode lays out each script's digits in order from zero, in runs of ten. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (IS_DIGIT.test(String.fromCodePoint(zero - 1))) zero -= 1;
  return String((code - zero) % 10);
}

/**
 * Writes the digits of any script, and full-width signs, as ASCII.
 * NFKC would do too much: it turns the cents of `129⁹⁹` into plain digits.
 */
export function inAscii(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[\uFF01-\uFF5E\uFFE0-\uFFE6]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/[\u2010-\u2013\u2212]/g, '-')
    .replace(/[\u2018\u2019\u02BC]/g, "'")
    .replace(/\s+/g, ' ');
}
