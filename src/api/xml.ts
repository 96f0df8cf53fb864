// mannerly/xml
export type { Warning } from '../documents/index.ts';
export { MannerlyError } from '../errors.ts';
export type { IterateOptions, SelectOptions, Selector, SelectorList } from '../extract/index.ts';
export { iterateNodes, select } from '../extract/index.ts';
