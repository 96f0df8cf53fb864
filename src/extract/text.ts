import { isTag, isText } from 'domhandler';
import type { Element } from '../documents/index.ts';

const UNSEEN = new Set(['script', 'style', 'template']);

/** A browser sets these apart from their neighbours, so their words must not run together. */
const APART = new Set(
  `address article aside blockquote br caption dd details dialog div dl dt fieldset figcaption figure footer form
   h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td th title tr ul`.split(/\s+/),
);

export const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/**
 * The words of an element as a reader sees them, without the scripts and styles inside it.
 * With `figures`, digits in different elements stay apart: neither `129<sup>99</sup>` nor `<del>199</del> 149` is one number.
 */
export function textOf(element: Element, figures = false): string {
  if (element.name === 'meta') return element.attribs.content ?? '';
  const pieces: string[] = [];
  let endsInDigit = false;
  const gather = ({ children }: Element): void => {
    for (const child of children) {
      if (isText(child)) {
        const text = child.data.trim();
        pieces.push(figures && endsInDigit && /^\p{Nd}/u.test(text) ? `|${child.data}` : child.data);
        if (figures && text) endsInDigit = /\p{Nd}/u.test(text.slice(-1));
      } else if (isTag(child) && !UNSEEN.has(child.name)) {
        const apart = APART.has(child.name);
        if (apart) pieces.push(' ');
        gather(child);
        if (apart) pieces.push(' ');
      }
    }
  };
  gather(element);
  return pieces.join('');
}
