import { safeJson } from '../json.ts';
import type { CollectedRecord } from './records.ts';

export async function* jsonLinesOf(records: AsyncIterable<CollectedRecord>): AsyncGenerator<string> {
  for await (const record of records) yield `${safeJson(record)}\n`;
}
