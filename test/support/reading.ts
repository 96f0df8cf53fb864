import { Readable } from 'node:stream';
import { iterateNodes } from '../../src/api/xml.ts';
import { Body } from '../../src/documents/index.ts';
import { Reader } from '../../src/extract/index.ts';

/** The content in chunks of these sizes, by turns. */
export function split(content, sizes = [Infinity]) {
  const bytes = Buffer.from(content);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  return Readable.from(chunks);
}

const told = ({ line, message }) => `${line}: ${message}`;

/** All that a source's rules make of a document, and the error that ended it, if one did. */
export async function readWith(
  content,
  rules,
  { contentType = '', url = 'https://a.example/', sizes = undefined } = {},
) {
  const result = { records: [], values: [], links: [], warnings: [], error: undefined };
  const reader = new Reader(rules);
  const body = await Body.open(split(content, sizes), {
    contentType,
    onWarning: (warning) => result.warnings.push(told(warning)),
  });
  try {
    for await (const parts of (await reader.read(body, reader.formatOf(body), url)).parts) {
      for (const { records, links } of parts) {
        result.records.push(...records);
        result.values.push(...records.map(({ values }) => values));
        result.links.push(...links);
      }
    }
  } catch (error) {
    if (error.name !== 'DocumentError') throw error;
    result.error = error.message;
  }
  return result;
}

/** What `read` makes of each record of a feed. */
export async function readNodes(input, read, options = {}) {
  const result = { values: [], warnings: [], error: undefined };
  try {
    const onWarning = (warning) => result.warnings.push(told(warning));
    for await (const node of iterateNodes(input, { tag: 'item', onWarning, ...options }))
      result.values.push(read(node));
  } catch (error) {
    if (error.name !== 'DocumentError') throw error;
    result.error = error.message;
  }
  return result;
}
