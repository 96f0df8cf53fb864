export { type Audit, audit } from './audit.ts';
export type { Paced } from './conduct.ts';
export { type Change, Diff } from './diff.ts';
export { type FieldOrigin, locate, type Why, why } from './why.ts';
export * from './words.ts';
