// The parts of a URL that tell who is visiting, and not what. Whatever may mean something stays, in its order and spelling.

const TRACKING =
  /^(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|[gd]clid|gclsrc|[gw]braid|gad_source|gad_campaignid|srsltid|fbclid|igshid|msclkid|yclid|twclid|ttclid|li_fat_id|mc_[ce]id|mkt_tok|_hs(?:enc|mi)|_ga|_gl)=/i;

/** The names that servers' own frameworks give to a session. */
const SESSION = /^(?:phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)=/i;
const IN_PATH = /;jsessionid=[^/;]*|\/\((?:[A-Z]\([\w-]+\))*S\(\w+\)(?:[A-Z]\([\w-]+\))*\)(?=\/)/gi;

/** These may as well name a story, or a talk at a conference. */
export const MAY_BE_SESSION = /^(?:sid|ssid|sess|sess(?:ion)?[-_]?(?:id|key)|session)=/i;

/** Long, and no word. */
export const looksRandom = (value: string): boolean =>
  /^[\w-]{16,}$/.test(value) && /\d.*[a-z].*\d|[a-z].*\d.*[a-z]/i.test(value) && !/[a-z]{4}-[a-z]{4}/.test(value);

/** `name=value`, as each is written. */
export const parametersOf = ({ search }: URL): string[] => (search.length > 1 ? search.slice(1).split('&') : []);

export function without(url: URL, isDropped: (parameter: string) => boolean): URL {
  const parameters = parametersOf(url);
  if (!parameters.some(isDropped)) return url;
  const kept = parameters.filter((parameter) => !isDropped(parameter));
  return new URL(url.origin + url.pathname + (kept.length > 0 ? `?${kept.join('&')}` : ''));
}

export const withoutTracking = (url: URL): URL => without(url, (parameter) => TRACKING.test(parameter));

/** `known` are further parameters, with their values, that are a session's. */
export function withoutSession(url: URL, known?: Set<string>): URL {
  const bare = without(url, (parameter) => SESSION.test(parameter) || !!known?.has(parameter));
  const path = /[;(]/.test(bare.pathname) ? bare.pathname.replace(IN_PATH, '') : bare.pathname;
  return path === bare.pathname ? bare : new URL(bare.origin + path + bare.search);
}

/** A session's id is on a page's links wherever they lead. One that names a thing is on the links to that thing. */
export function sessionsIn(urls: URL[]): Set<string> {
  const paths = new Map<string, Set<string>>();
  for (const url of urls) {
    for (const parameter of parametersOf(url))
      if (MAY_BE_SESSION.test(parameter) && looksRandom(parameter.slice(parameter.indexOf('=') + 1)))
        paths.set(parameter, (paths.get(parameter) ?? new Set<string>()).add(url.pathname));
  }
  return new Set([...paths].flatMap(([parameter, { size }]) => (size > 2 ? parameter : [])));
}
