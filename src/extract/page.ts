import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { isTag } from 'domhandler';
import type { Document, Element, HtmlDocument, ParentNode } from '../documents/index.ts';
import type { Match } from './css.ts';

/** A link that a page offers. */
export interface Link {
  /** Absolute, as it would be requested: no fragment, and no user name or password. */
  url: URL;
  /** It is marked `rel="nofollow"`. */
  nofollow: boolean;
}

const LINK_ATTRIBUTE = new Map([
  ['a', 'href'],
  ['area', 'href'],
  ['frame', 'src'],
  ['iframe', 'src'],
]);

/** An element's own address; else those of the links inside it; else those of its images and the like. */
export function addressesIn(element: Element): string[] {
  const own = element.attribs.href ?? element.attribs.src;
  if (own !== undefined) return [own];
  const inside = (attribute: string, { attribs, children }: Element): string[] =>
    attribs[attribute] === undefined
      ? children.filter(isTag).flatMap((child) => inside(attribute, child))
      : [attribs[attribute]];
  const links = inside('href', element);
  return links.length > 0 ? links : inside('src', element);
}

/** An HTML document at its address. */
export class Page {
  readonly root: Document;
  /** The `name` and `content` of each `<meta>`, the name in lower case. */
  readonly meta: [name: string, content: string][] = [];
  readonly #linking: Element[] = [];
  readonly #encoding: string;
  readonly #base: string;

  constructor({ root, encoding }: HtmlDocument, url: string) {
    this.root = root;
    this.#encoding = encoding;
    let base: string | undefined;
    const survey = ({ children }: ParentNode): void => {
      for (const child of children) {
        if (!isTag(child)) continue;
        const { name, attribs } = child;
        if (LINK_ATTRIBUTE.has(name)) this.#linking.push(child);
        else if (name === 'base') base ??= attribs.href;
        else if (name === 'meta' && attribs.name)
          this.meta.push([attribs.name.trim().toLowerCase(), attribs.content ?? '']);
        survey(child);
      }
    };
    survey(root);
    this.#base = (base === undefined ? undefined : URL.parse(base, url)?.href) ?? url;
  }

  /** As a browser does, which writes a query in the page's own encoding. */
  resolve(reference: string): URL | null {
    const legacy = !this.#encoding.startsWith('utf-') && this.#encoding !== 'replacement';
    const encode = (_: string, path: string, query: string): string =>
      path + percentEncodeAfterEncoding(this.#encoding, query.replace(/[\t\n\r]/g, ''), ' "#\'<>');
    return URL.parse(legacy ? reference.trim().replace(/^([^?#]*)(\?[^#]*)/, encode) : reference, this.#base);
  }

  /** Every link and frame, each address once. */
  links(): Link[] {
    const marked = new Map<string, boolean>();
    for (const { name, attribs } of this.#linking) {
      const reference = attribs[LINK_ATTRIBUTE.get(name) ?? '']?.split('#', 1)[0];
      if (!reference) continue;
      marked.set(reference, (marked.get(reference) ?? true) && /(?:^|\s)nofollow(?:\s|$)/i.test(attribs.rel ?? ''));
    }
    return [...marked].flatMap(([reference, nofollow]) => this.#link(reference, nofollow));
  }

  /** The links that a rule has chosen: a string, an element with an address, or the links inside an element. */
  linksIn(matches: Match[]): Link[] {
    return matches
      .flatMap((match) => (typeof match === 'string' ? match : addressesIn(match)))
      .flatMap((reference) => this.#link(reference, false));
  }

  #link(reference: string, nofollow: boolean): Link[] {
    const url = this.resolve(reference);
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return [];
    if (url.href.includes('#')) url.hash = '';
    if (url.username || url.password) url.username = url.password = '';
    return [{ url, nofollow }];
  }
}
