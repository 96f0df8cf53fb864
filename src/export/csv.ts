import { stringify } from 'csv-stringify/sync';
import type { SourceLayout } from '../store/index.ts';
import { columnsOf } from './columns.ts';
import type { CollectedRecord } from './records.ts';

/** A spreadsheet would run text that starts like this. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return JSON.stringify(value);
  return FORMULA.test(value) ? `'${value}` : value;
}

/** Where the list separator is `;`, a spreadsheet would start a new cell at one that is not in quotes. */
const rowOf = (values: unknown[]): string =>
  stringify([values.map(cellOf)], { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. A list is JSON in one cell. */
export async function* csvOf(
  records: AsyncIterable<CollectedRecord>,
  layout: () => Promise<SourceLayout[]>,
): AsyncGenerator<string> {
  const columns = columnsOf(await layout());
  yield `\uFEFF${rowOf(columns.map(({ name }) => name))}`;
  for await (const record of records) yield rowOf(columns.map(({ read }) => read(record)));
}
