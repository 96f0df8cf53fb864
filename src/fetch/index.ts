export { type PoliteFetch, type PoliteFetchOptions, politeFetch } from './polite-fetch.ts';
