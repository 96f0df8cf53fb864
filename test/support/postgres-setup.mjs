import { startPostgres } from './postgres.mjs';

export default async function setup({ provide }) {
  const server = await startPostgres();
  provide('postgres', server.url);
  return server.close;
}
