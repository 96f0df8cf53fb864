/** Who asks: a product token, a whole User-Agent, a list of those, or `'a|b'`. */
export type Agent = string | readonly string[];

/** RFC 9309 §2.2.1 has no digits in a token, but real crawlers and the files that name them do. */
const NAME = /^[\w-]+/;

/** The products that a User-Agent lists only to look familiar. */
const BOILERPLATE = /^(?:mozilla|applewebkit|khtml|gecko|chrome|chromium|safari|firefox|version|mobile|edg)$/;

/** The name that a User-agent line gives, in lower case: `*`, a token, or `''` if it names nobody. */
export function nameIn(value: string): string {
  if (value[0] === '*') return /^\*(?:\s|$)/.test(value) ? '*' : '';
  return NAME.exec(value)?.[0].toLowerCase() ?? '';
}

function tokenOf(userAgent: string): string {
  const first = nameIn(userAgent.trim());
  if (first !== 'mozilla') return first;
  const compatible = /compatible;\s*([\w-]+)/i.exec(userAgent)?.[1];
  if (compatible) return compatible.toLowerCase();
  const products = userAgent
    .replace(/\([^()]*\)/g, ' ')
    .split(/\s+/)
    .map(nameIn);
  return products.find((name) => name && !BOILERPLATE.test(name)) ?? first;
}

export function tokensOf(agent: Agent): string[] {
  return (typeof agent === 'string' ? agent.split('|') : agent).map(tokenOf).filter((name) => name && name !== '*');
}
