import { lazy } from '../lazy.ts';
import { RECORD_LIMIT } from '../limits.ts';
import { sizeOf } from '../wording.ts';
import type { Body } from './body.ts';
import { DocumentError, onceEach } from './faults.ts';

const csv = lazy<typeof import('csv-parse')>('csv-parse');
const csvAtOnce = lazy<typeof import('csv-parse/sync')>('csv-parse/sync');

export interface CsvOptions {
  /** Default: the one of `,`, `;`, tab and `|` that parts the first rows most evenly. */
  delimiter?: string | undefined;
  quote?: string | undefined;
  /** The columns' names, for a file that has no header. */
  columns?: readonly string[] | undefined;
  /** Columns that the file is expected to have. They tell its header from a title better than anything. */
  wanted?: readonly string[];
}

/** A column's name, apart from its case and its spaces. */
export const foldedColumn = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');

export interface Row {
  /** The same list for every row of a file. */
  columns: readonly string[];
  cells: string[];
}

const DELIMITERS = [',', ';', '\t', '|'];
/** For a file of one column, whose cells may hold any of those. */
const NO_DELIMITER = '\x1f';
const SAMPLE = 64 * 1024;
const SAMPLE_ROWS = 50;
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n' };

const isBlank = (cells: string[]): boolean => cells.every((cell) => cell.trim() === '');
const filledIn = (cells: string[]): number => cells.filter((cell) => cell.trim() !== '').length;

/** How evenly a delimiter parts the rows, and how many rows stand above the header. */
function fitOf(sample: string, delimiter: string, quote: string, wanted: string[]) {
  const all: string[][] = csvAtOnce().parse(sample, {
    ...LENIENT,
    delimiter,
    quote,
    to: SAMPLE_ROWS,
    skip_records_with_error: true,
  });
  const rows = all.filter((cells) => !isBlank(cells));
  const hits = rows.map((cells) => cells.filter((cell) => wanted.includes(foldedColumn(cell))).length);
  const most = Math.max(0, ...hits);
  const header = most > 0 && rows[hits.indexOf(most)];
  if (header)
    return {
      delimiter: header.length > 1 ? delimiter : NO_DELIMITER,
      score: 1000 * most + header.length,
      above: hits.indexOf(most),
    };

  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [[width, even] = [1, 0]] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0]);
  // A title has one cell or two, although a spreadsheet pads its row to the full width.
  const above = rows.findIndex(
    (cells) => cells.length >= width && (filledIn(cells) > width / 2 || filledIn(cells) > 2),
  );
  // A decimal comma parts every row but the header, so that can't be the delimiter where the header would be a number.
  const isHeaded = above >= 0 && !(above > 0 && rows[above]?.some((cell) => /^\s*-?\d+(?:[.,]\d+)?\s*$/.test(cell)));
  return {
    delimiter,
    score: isHeaded && even * 2 > rows.length - above ? even + width / 1000 : 0,
    above: isHeaded ? above : 0,
  };
}

function shapeOf(
  sample: string,
  { delimiter, quote = '"', columns, wanted = [] }: CsvOptions,
): { delimiter: string; above: number } {
  // Excel's own hint.
  const hinted = /^"?sep=(.)"?\n/i.exec(sample)?.[1];
  const given = delimiter ?? hinted;
  const text = hinted ? sample.slice(sample.indexOf('\n') + 1) : sample;
  const [best] = (given ? [given] : DELIMITERS)
    .map((one) => fitOf(text, one, quote, wanted.map(foldedColumn)))
    .sort((a, b) => b.score - a.score);
  const above = (hinted ? 1 : 0) + (columns || !best?.score ? 0 : best.above);
  return {
    delimiter:
      given ?? (best?.score || /,/.test(text.split('\n', 1)[0] ?? '') ? (best?.delimiter ?? ',') : NO_DELIMITER),
    above,
  };
}

function failureOf(error: unknown, line: number): unknown {
  if (!(error instanceof csv().CsvError)) return error;
  if (error.code === 'CSV_MAX_RECORD_SIZE')
    return new DocumentError(
      'too-large',
      line,
      `a row is over ${sizeOf(RECORD_LIMIT)}, which is the limit; is a quote left open?`,
    );
  const isOpen = error.code === 'CSV_QUOTE_NOT_CLOSED';
  return new DocumentError(
    'bad-document',
    line,
    isOpen ? 'a quote is never closed, or the file is cut short' : `it is not valid CSV (${error.code})`,
  );
}

/** The rows under the header, for each piece of the text. Empty rows and a title above the header are passed over. */
export async function* csvRows(body: Body, options: CsvOptions = {}): AsyncGenerator<Row[]> {
  const warn = onceEach(body.onWarning);
  const pieces = body.pieces();
  let first = '';
  for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
    first += next.value;
    if (first.length >= SAMPLE) break;
  }
  const shape = shapeOf(first.slice(0, SAMPLE), options);
  let { columns } = options;
  let { above } = shape;
  let rows: Row[] = [];
  let line = 0;

  function take(cells: string[], { lines }: { lines: number }): null {
    line = lines;
    if (isBlank(cells)) return null;
    if (above > 0) above -= 1;
    else if (!columns) columns = cells.map((cell) => cell.trim());
    else if (isBlank(cells.slice(columns.length))) {
      if (cells.length < filledIn([...columns]))
        warn('A row has fewer cells than the header. The rest are empty.', () => line);
      rows.push({ columns, cells });
    } else
      warn(
        'A row has more cells than the header, so its values may have moved. It is left out; its text needs quotes.',
        () => line,
      );
    return null;
  }

  const parser = csv().parse({
    ...LENIENT,
    ltrim: !/\s/.test(shape.delimiter),
    delimiter: shape.delimiter,
    quote: options.quote,
    max_record_size: RECORD_LIMIT,
    on_record: take,
  });
  parser.on('error', () => undefined);
  async function* feed(text?: string): AsyncGenerator<Row[]> {
    const error = await new Promise((done) =>
      text === undefined ? parser.end(done as () => void) : parser.write(text, done),
    );
    yield rows;
    rows = [];
    if (error) throw failureOf(error, line + 1);
  }
  yield* feed(first);
  for await (const piece of pieces) yield* feed(piece);
  body.throwIfCut(line + 1);
  yield* feed();
  if (!columns)
    throw new DocumentError('bad-document', 1, 'it is empty, with not even a header; check that it is the right file');
}
