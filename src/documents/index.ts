export type { Document, Element, ParentNode } from 'domhandler';
export { isHtml, mayBeHtml } from './formats.ts';
export { type HtmlDocument, outerHtml, parseHtml } from './html.ts';
