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
 * With `figures`, digits in different elements stay apart: `129<sup>99</sup>` is not 12999.
 */
export function textOf(element: Element, figures = false): string {
  if (element.name === 'meta') return element.attribs.content ?? '';
  const pieces: string[] = [];
  const gather = ({ children }: Element): void => {
    for (const child of children) {
      if (isText(child)) {
        const joinsDigits = figures && /^\p{Nd}/u.test(child.data) && /\p{Nd}/u.test(pieces.at(-1)?.at(-1) ?? '');
        pieces.push(joinsDigits ? `|${child.data}` : child.data);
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
