import type { Document, Element } from 'domhandler';
import { parse, serializeOuter } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { MannerlyError } from '../errors.ts';
import { figure } from '../wording.ts';
import { decodeHtml } from './encoding.ts';

export interface HtmlDocument {
  root: Document;
  encoding: string;
}

/** The parser's time grows with the square of the depth. */
const NESTING_LIMIT = 1000;

/** No script is run, so the content of `<noscript>` is markup, as in a browser with scripts off. */
const scriptingEnabled = false;

/** Builds the tree that a browser builds. */
export function parseHtml(bytes: Uint8Array, contentType?: string): HtmlDocument {
  const { text, encoding } = decodeHtml(bytes, contentType);
  let depth = 0;
  const treeAdapter: typeof adapter = {
    ...adapter,
    onItemPush() {
      depth += 1;
      if (depth > NESTING_LIMIT) {
        throw new MannerlyError(
          'too-deep',
          `its elements nest more than ${figure(NESTING_LIMIT)} deep, which is the limit`,
        );
      }
    },
    onItemPop() {
      depth -= 1;
    },
  };
  return { root: parse(text, { treeAdapter, scriptingEnabled }), encoding };
}

export const outerHtml = (element: Element): string =>
  serializeOuter(element, { treeAdapter: adapter, scriptingEnabled });
