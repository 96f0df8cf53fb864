export type { Forgotten } from './forgotten.ts';
export { isPartOfStore, openStore, storeExists, storeLocation } from './open.ts';
export type * from './store.ts';
