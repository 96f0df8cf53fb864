/** Servers send these for whatever they don't recognise, pages included. */
const UNTOLD = /^\s*(?:$|;|(?:text\/plain|application\/octet-stream)\s*(?:$|[;,]))/i;
const HTML = /^\s*(?:text\/html|application\/xhtml\+xml)\s*(?:$|[;,])/i;

/** Whether a body of this type is worth downloading in search of HTML. */
export const mayBeHtml = (contentType = ''): boolean => HTML.test(contentType) || UNTOLD.test(contentType);

/** By the type; where that tells nothing, by how the body starts. */
export function isHtml(bytes: Uint8Array, contentType = ''): boolean {
  if (!UNTOLD.test(contentType)) return HTML.test(contentType);
  const start = Buffer.from(bytes.subarray(0, 512)).toString('latin1').replaceAll('\0', '');
  return /^[\s\x80-\xff]*<(?:!--|(?:!doctype html|html|head|body|meta|title|script|h1|div|table|p|a)[\s>])/i.test(
    start,
  );
}
