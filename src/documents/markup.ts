// A node, written out again.
import { HTML_SCOPE, templateContents } from './html/parser.ts';
import type { Scope, TreeNode } from './tree.ts';

const VOID = new Set(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr'.split(' '),
);
const RAW = new Set('style script xmp iframe noembed noframes plaintext'.split(' '));
const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\u00a0': '&nbsp;',
  '\n': '&#10;',
  '\t': '&#9;',
  '\r': '&#13;',
};

const escaped = (text: string, these: RegExp): string =>
  text.replace(these, (character) => ESCAPES[character] ?? character);

/** The declarations that `scope` adds to `outer`, or all that it has. */
function declarationsOf(scope: Scope, outer: Scope | undefined): string[] {
  const declared = new Map<string, string>();
  for (let one = scope; one.outer && one !== outer; one = one.outer)
    if (!declared.has(one.prefix)) declared.set(one.prefix, one.uri);
  return [...declared].reverse().flatMap(([prefix, uri]) => [prefix ? `xmlns:${prefix}` : 'xmlns', uri]);
}

function elementMarkup(element: TreeNode, outer: Scope | undefined): string {
  const { name, scope } = element;
  const inAttribute = scope.isHtml ? /[&"\u00a0]/g : /[&"<\n\t\r]/g;
  const attributes = scope.isHtml ? element.attributes : [...declarationsOf(scope, outer), ...element.attributes];
  const start = `<${name.qualified}${attributes.map((text, at) => (at % 2 ? `="${escaped(text, inAttribute)}"` : ` ${text}`)).join('')}`;
  if (scope === HTML_SCOPE && VOID.has(name.qualified)) return `${start}>`;
  if (!scope.isHtml && !element.first) return `${start}/>`;
  const inner = (templateContents.get(element) ?? element).children.map((child) => markupOf(child, scope));
  return `${start}>${inner.join('')}</${name.qualified}>`;
}

/** An XML element declares the namespaces that it has from outside, so that it stands on its own. */
export function markupOf(node: TreeNode, outer?: Scope): string {
  switch (node.kind) {
    case 'element':
      return elementMarkup(node, outer);
    case 'document':
      return node.children.map((child) => markupOf(child)).join('');
    case 'comment':
      return `<!--${node.value}-->`;
    case 'instruction':
      return `<?${node.name.qualified}${node.value && ` ${node.value}`}?>`;
    default:
      if (node.parent?.scope === HTML_SCOPE && RAW.has(node.parent.name.qualified)) return node.value;
      return escaped(node.value, node.scope.isHtml ? /[&<>\u00a0]/g : /[&<>\r]/g);
  }
}
