export { pageTextOf } from './page-text.ts';
export { type Hit, search } from './search.ts';
