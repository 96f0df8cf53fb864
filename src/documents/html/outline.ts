// A page that is read only for its links needs no tree: only the few tags that lead somewhere, side by side.
import type { Token } from 'parse5';
import { decodeHtml } from '../encoding.ts';
import { nameOf, TreeNode } from '../tree.ts';
import { HTML_SCOPE, type HtmlDocument, parseHtmlText } from './parser.ts';
import { type Builder, parse5, scanHtml, TOO_ODD } from './scanner.ts';

const KEPT = new Set(['a', 'area', 'iframe', 'link', 'base', 'meta']);
const RAW = new Set(['title', 'textarea', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'script']);

const ignore = (): void => undefined;

/** Where the tree would decide whether a tag counts, it gives the page up. What is `open` may err towards that. */
class Outliner implements Builder {
  readonly root = new TreeNode('document', null, '', HTML_SCOPE, 0);
  readonly tokenizer = { state: 0, inForeignNode: false };
  readonly wantsOnlyTags = true;
  readonly #open = new Map(['svg', 'math', 'select', 'noscript', 'template'].map((tag) => [tag, 0]));

  onComment = ignore;
  onDoctype = ignore;
  onCharacter = ignore;
  onWhitespaceCharacter = ignore;
  onEof = ignore;

  onStartTag({ tagName, attrs, selfClosing }: Token.TagToken): void {
    const open = this.#open;
    const [isKept, isRaw] = [KEPT.has(tagName), RAW.has(tagName)];
    if (open.has(tagName)) {
      if (tagName === 'template' && (this.tokenizer.inForeignNode || open.get('select'))) throw TOO_ODD;
      this.#count(tagName, selfClosing && (tagName === 'svg' || tagName === 'math') ? 0 : 1);
    }
    if (tagName === 'plaintext' || tagName === 'frame') throw TOO_ODD;
    if (!isKept && !isRaw) return;
    if (open.get('select') || (isRaw && selfClosing && this.tokenizer.inForeignNode)) throw TOO_ODD;
    if (tagName === 'meta' && open.get('noscript')) throw TOO_ODD;
    if (isRaw) this.tokenizer.state = parse5().TokenizerMode[tagName === 'script' ? 'SCRIPT_DATA' : 'RAWTEXT'];
    if (!isKept || open.get('template')) return;
    const element = new TreeNode('element', nameOf(tagName), '', HTML_SCOPE, 0);
    element.attributes = [];
    for (const { name, value } of attrs) element.attributes.push(name, value);
    this.root.append(element);
  }

  onEndTag({ tagName }: Token.TagToken): void {
    if (tagName === 'template' && (this.tokenizer.inForeignNode || this.#open.get('select'))) throw TOO_ODD;
    if (this.#open.get(tagName)) this.#count(tagName, -1);
  }

  #count(tagName: string, step: number): void {
    this.#open.set(tagName, (this.#open.get(tagName) ?? 0) + step);
    this.tokenizer.inForeignNode = !!(this.#open.get('svg') || this.#open.get('math'));
  }
}

/** A document with the same links and `<meta>` tags as the page's tree has, and perhaps nothing else. */
export function outlineHtml(bytes: Uint8Array, contentType?: string): HtmlDocument {
  const { text, encoding } = decodeHtml(bytes, contentType);
  const outliner = new Outliner();
  return { root: scanHtml(text, outliner) ? outliner.root : parseHtmlText(text), encoding, text };
}
