import { stringify } from 'csv-stringify/sync';
import { LongCells, overflowOf } from './spreadsheets.ts';
import { batchesOf, columnsOf, type Export, textOf } from './table.ts';

/** A spreadsheet would run text that starts like this. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** But this is only a number to it, whatever its field's type. */
const NEGATIVE = /^-\d+(?:[.,]\d+)?$/;

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' && FORMULA.test(value) && !NEGATIVE.test(value) ? `'${value}` : textOf(value);
}

/** Where the list separator is `;`, a spreadsheet would start a new cell at one that is not in quotes. */
const linesOf = (rows: string[][]): string =>
  stringify(rows, { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. A list is JSON in one cell. */
export async function* write(what: Export): AsyncGenerator<string> {
  const columns = await columnsOf(what);
  const overflow = await overflowOf(what, columns);
  if (overflow) what.note(`${overflow} The file has them all, but a spreadsheet will leave the rest out.`);
  const long = new LongCells();
  yield `\uFEFF${linesOf([columns.map(({ name }) => cellOf(name))])}`;
  for await (const records of batchesOf(what)) {
    yield linesOf(
      records.map((record) =>
        columns.map((column) => {
          const cell = cellOf(column.read(record));
          long.has(cell, column, record._provenance.id);
          return cell;
        }),
      ),
    );
  }
  long.report(what, 'The file has them whole, but a spreadsheet may cut them.');
}
