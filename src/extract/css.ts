import { compile } from 'css-select';
import { isTraversal, parse, type Selector, SelectorType } from 'css-what';
import { type ChildNode, isTag, isText } from 'domhandler';
import type { Element, ParentNode } from '../documents/index.ts';
import { MannerlyError, messageOf } from '../errors.ts';

/** What a rule finds: an element, or the string of a text node or an attribute. */
export type Match = Element | string;

export interface Query {
  /** Calls `visit` with each match at or below `scope`, in the document's order, until it returns true. */
  search(scope: ParentNode, visit: (match: Match) => unknown): void;
  all(scope: ParentNode): Match[];
}

/** One of the selectors between commas. */
interface Branch {
  test: (element: Element) => boolean;
  takes: 'element' | 'text' | { attribute: string };
}

const pseudo = (name: string): Selector => ({ type: SelectorType.Pseudo, name, data: null });
const ANY: Selector = { type: SelectorType.Universal, namespace: null };

/** The scope of the search that is under way. Searches are synchronous, so one variable serves them all. */
let current: ParentNode | undefined;

const OPTIONS = {
  cacheResults: false,
  pseudos: {
    'the-scope': (element: Element) => element === current || (element.parent === current && current?.type === 'root'),
    'in-scope'(element: Element) {
      let node: ParentNode | null = element;
      while (node && node !== current) node = node.parent;
      return node !== null;
    },
  },
};

/** As in Scrapy, and unlike `querySelector`, the whole of `div span` must lie in the scope, which may be the `div`. */
function scoped(tokens: Selector[]): Selector[] {
  const isScope = (token: Selector): boolean => token.type === SelectorType.Pseudo && token.name === 'scope';
  if (tokens[0] && isTraversal(tokens[0])) return [pseudo('the-scope'), ...tokens];
  if (tokens.some(isScope)) return tokens.map((token) => (isScope(token) ? pseudo('the-scope') : token));
  return tokens.some(isTraversal) ? [pseudo('in-scope'), ...tokens] : tokens;
}

function takenBy({ name, data }: { name: string; data: string | null }): Branch['takes'] {
  const attribute = data?.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (name === 'text' && data === null) return 'text';
  if (name === 'attr' && attribute) return { attribute };
  throw new Error(`::${name} selects nothing here; use ::text or ::attr(name)`);
}

function branchOf(selector: Selector[]): Branch {
  const last = selector.at(-1);
  const takes = last?.type === SelectorType.PseudoElement ? takenBy(last) : 'element';
  const tokens = takes === 'element' ? selector : selector.slice(0, -1);
  const end = tokens.at(-1);
  if (end && isTraversal(end) && takes === 'element') throw new Error('it ends in a combinator');
  const choices = end && !isTraversal(end) ? [tokens] : [[...tokens, ANY]];
  // `p ::text` is the text of the paragraph itself, as well as of what it holds.
  if (end?.type === SelectorType.Descendant) choices.push(tokens.slice(0, -1));
  return { test: compile<ChildNode | ParentNode, Element>(choices.map(scoped), { ...OPTIONS }), takes };
}

function branchesOf(css: string): { branches: Branch[]; seesSiblings: boolean } {
  try {
    const selectors = parse(css.trim());
    if (selectors.length === 0) throw new Error('it is empty');
    const seesSiblings = /^\s*(?::scope\s*)?[+~]|,\s*(?::scope\s*)?[+~]/.test(css);
    return { branches: selectors.map(branchOf), seesSiblings };
  } catch (cause) {
    const hint = /^\s*(?:\.{0,2}\/|\()|\[@/.test(css) ? 'it looks like XPath' : messageOf(cause);
    throw new MannerlyError('bad-rule', `"${css}" is not a CSS selector: ${hint}`, { cause });
  }
}

/** Compiles a CSS selector, with Scrapy's `::text` and `::attr(name)`. Text nodes that are only space don't count. */
export function compileCss(css: string): Query {
  const { branches, seesSiblings } = branchesOf(css);

  function walk(node: ChildNode | ParentNode, visit: (match: Match) => unknown): boolean {
    let takesText = false;
    if (isTag(node)) {
      let taken = false;
      for (const { test, takes } of branches) {
        if (!test(node)) continue;
        if (takes === 'text') takesText = true;
        else if (takes === 'element') {
          if (!taken && visit(node)) return true;
          taken = true;
        } else {
          const value = node.attribs[takes.attribute] ?? node.attribs[takes.attribute.toLowerCase()];
          if (value !== undefined && visit(value)) return true;
        }
      }
    }
    for (const child of 'children' in node ? node.children : []) {
      if (
        isTag(child) ? walk(child, visit) : takesText && isText(child) && /\S/.test(child.data) && visit(child.data)
      ) {
        return true;
      }
    }
    return false;
  }

  function search(scope: ParentNode, visit: (match: Match) => unknown): void {
    const outer = current;
    current = scope;
    try {
      let node: ChildNode | ParentNode | null = scope;
      while (node && !walk(node, visit) && seesSiblings) node = node.next;
    } finally {
      current = outer;
    }
  }

  return {
    search,
    all(scope) {
      const matches: Match[] = [];
      search(scope, (match) => void matches.push(match));
      return matches;
    },
  };
}
