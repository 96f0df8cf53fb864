import { type NameTest, nameOf, type Scope, TreeNode } from '../../documents/index.ts';
import type { Axis } from './syntax.ts';

/** Adds the nodes that pass the test to `found`, nearest first, and may stop once there are `enough`. */
export type Walk = (from: TreeNode, test: NameTest, found: TreeNode[], enough: number) => void;

export const REVERSE = new Set<Axis>(['ancestor', 'ancestor-or-self', 'preceding', 'preceding-sibling']);

export function rootOf(node: TreeNode): TreeNode {
  let root = node;
  while (root.parent) root = root.parent;
  return root;
}

/** A walk from `start` by `step`, for the axes where speed matters less. */
const along =
  (start: (from: TreeNode) => TreeNode | null, step: (node: TreeNode) => TreeNode | null): Walk =>
  (from, test, found, enough) => {
    for (let node = start(from); node && found.length < enough; node = step(node))
      if (test(node, from.scope)) found.push(node);
  };

const descendant: Walk = (from, test, found, enough) => {
  for (let node = from.first; node && found.length < enough; node = node.after(from))
    if (test(node, from.scope)) found.push(node);
};

const self: Walk = (from, test, found) => {
  if (test(from, from.scope)) found.push(from);
};

const ownerOf = (node: TreeNode): TreeNode =>
  node.kind === 'attribute' || node.kind === 'namespace' ? (node.parent ?? node) : node;

const following: Walk = (from, test, found, enough) => {
  // An element's children come after its attributes.
  if (ownerOf(from) !== from) descendant(ownerOf(from), test, found, enough);
  for (let above: TreeNode | null = ownerOf(from); above; above = above.parent) {
    for (let sibling = above.next; sibling && found.length < enough; sibling = sibling.next) {
      self(sibling, test, found, enough);
      descendant(sibling, test, found, enough);
    }
  }
};

const preceding: Walk = (from, test, found, enough) => {
  const backwards = (node: TreeNode): void => {
    for (let child = node.last; child && found.length < enough; child = child.previous) backwards(child);
    if (found.length < enough && test(node, from.scope)) found.push(node);
  };
  for (let above: TreeNode | null = ownerOf(from); above; above = above.parent) {
    for (let sibling = above.previous; sibling && found.length < enough; sibling = sibling.previous) backwards(sibling);
  }
};

const namespace: Walk = (from, test, found) => {
  if (from.kind !== 'element') return;
  const uris = new Map<string, string>();
  for (let scope: Scope | null = from.scope; scope; scope = scope.outer)
    if (!uris.has(scope.prefix)) uris.set(scope.prefix, scope.uri);
  for (const [at, [prefix, uri]] of [...uris].reverse().entries()) {
    const node = new TreeNode(
      'namespace',
      nameOf(prefix),
      uri,
      from.scope,
      from.order + (at + 1) / (2 * uris.size + 2),
    );
    node.parent = from;
    if (uri !== '' && test(node, from.scope)) found.push(node);
  }
};

export const WALKS: Record<Axis, Walk> = {
  child(from, test, found, enough) {
    for (let node = from.first; node && found.length < enough; node = node.next)
      if (test(node, from.scope)) found.push(node);
  },
  attribute(from, test, found) {
    for (let at = 0; at < from.attributes.length; at += 2) self(from.attributeNode(at), test, found, 0);
  },
  'descendant-or-self'(from, test, found, enough) {
    self(from, test, found, enough);
    descendant(from, test, found, enough);
  },
  descendant,
  self,
  following,
  preceding,
  namespace,
  parent: along(
    (from) => from.parent,
    () => null,
  ),
  ancestor: along(
    (from) => from.parent,
    (node) => node.parent,
  ),
  'ancestor-or-self': along(
    (from) => from,
    (node) => node.parent,
  ),
  'following-sibling': along(
    (from) => from.next,
    (node) => node.next,
  ),
  'preceding-sibling': along(
    (from) => from.previous,
    (node) => node.previous,
  ),
};
