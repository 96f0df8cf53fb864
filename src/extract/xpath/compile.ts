// An expression's tree, to closures. All that can be decided without a document is decided here, once.
import { type NamespaceOptions, type NameTest, nameTest, type TreeNode } from '../../documents/index.ts';
import { MannerlyError, messageOf } from '../../errors.ts';
import { didYouMean } from '../../nearest.ts';
import { REVERSE, rootOf, WALKS } from './axes.ts';
import { FUNCTIONS, type XPathType } from './functions.ts';
import { ANY_DESCENDANT, type Expression, parseXPath, type Step } from './syntax.ts';
import {
  asBoolean,
  asNumber,
  COMPARISONS,
  compare,
  type Evaluate,
  inOrder,
  type Setting,
  type XPathValue,
} from './values.ts';

type Nodes = Evaluate<TreeNode[]>;
type Advance = (nodes: TreeNode[], setting: Setting) => TreeNode[];

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

const CONTEXT: Expression = { is: 'path', from: 'context', steps: [] };

function typeOf(expression: Expression): XPathType {
  switch (expression.is) {
    case 'constant':
      return typeof expression.value === 'number' ? 'number' : 'string';
    case 'variable':
      return 'any';
    case 'call':
      return FUNCTIONS.get(expression.name)?.gives ?? 'nodes';
    case 'operation':
      return expression.operator === '|' ? 'nodes' : expression.operator in ARITHMETIC ? 'number' : 'boolean';
    default:
      return expression.is === 'negation' ? 'number' : 'nodes';
  }
}

function usesPosition(expression: Expression): boolean {
  switch (expression.is) {
    case 'call':
      return expression.name === 'position' || expression.name === 'last' || expression.operands.some(usesPosition);
    case 'operation':
      return usesPosition(expression.left) || usesPosition(expression.right);
    case 'path':
      return typeof expression.from === 'object' && usesPosition(expression.from);
    default:
      return 'operand' in expression && usesPosition(expression.operand);
  }
}

const isPositional = (predicate: Expression): boolean =>
  ['number', 'any'].includes(typeOf(predicate)) || usesPosition(predicate);

/** `//a[@b]` is `/descendant::a[@b]`, in one walk. `//a[1]` is not. */
const joinsDescendants = ({ axis, predicates }: Step): boolean => axis === 'child' && !predicates.some(isPositional);

class Compiler {
  readonly #options: NamespaceOptions;

  constructor(options: NamespaceOptions) {
    this.#options = options;
  }

  value(expression: Expression): Evaluate {
    switch (expression.is) {
      case 'constant':
        return () => expression.value;
      case 'variable':
        return (_node, _position, _size, { variables = {} }) => {
          if (Object.hasOwn(variables, expression.name)) return variables[expression.name] ?? '';
          throw new MannerlyError('bad-rule', `The XPath variable $${expression.name} is not given.`);
        };
      case 'call':
        return this.#call(expression.name, expression.operands);
      case 'negation':
        return this.#operation('*', { is: 'constant', value: -1 }, expression.operand);
      case 'operation':
        return this.#operation(expression.operator, expression.left, expression.right);
      case 'filter': {
        const [nodes, keep] = [this.#nodes(expression.operand), this.#predicates(expression.predicates)];
        return (node, position, size, setting) => keep(nodes(node, position, size, setting), setting);
      }
      default:
        return this.#path(expression.from, expression.steps);
    }
  }

  #nodes(expression: Expression): Nodes {
    if (typeOf(expression) !== 'nodes')
      throw new Error(`a ${typeOf(expression).replace('any', 'variable')} stands where nodes are needed`);
    return this.value(expression) as Nodes;
  }

  #call(name: string, written: Expression[]): Evaluate {
    const known = FUNCTIONS.get(name);
    if (!known)
      throw new Error(`XPath 1.0 has no function ${name}().${didYouMean(name, FUNCTIONS.keys())}`.replace(/\.$/, ''));
    const [least, most] = known.takes;
    if (written.length < least || written.length > most)
      throw new Error(`${name}() does not take ${written.length} arguments`);
    const operands = (written.length === 0 && most === 1 ? [CONTEXT] : written).map((one) =>
      known.wantsNodes ? this.#nodes(one) : this.value(one),
    );
    return (node, position, size, setting) =>
      known.call(
        operands.map((operand) => operand(node, position, size, setting)),
        { node, position, size },
      );
  }

  #operation(operator: string, a: Expression, b: Expression): Evaluate {
    if (operator === '|') {
      const [left, right] = [this.#nodes(a), this.#nodes(b)];
      return (...context) => inOrder([...left(...context), ...right(...context)]);
    }
    // The commonest predicate of all needs no node for its attribute.
    const attribute = operator === '=' && b.is === 'constant' && typeof b.value === 'string' && plainAttributeOf(a);
    if (attribute) {
      const lower = attribute.toLowerCase();
      return (node) =>
        (node.attribute(attribute) ?? (node.scope.isHtml ? node.attribute(lower) : undefined)) === b.value;
    }
    const [left, right] = [this.value(a), this.value(b)];
    if (operator === 'or') return (...context) => asBoolean(left(...context)) || asBoolean(right(...context));
    if (operator === 'and') return (...context) => asBoolean(left(...context)) && asBoolean(right(...context));
    const [holds, sum = Math.max] = [COMPARISONS[operator], ARITHMETIC[operator]];
    if (holds) return (...context) => compare(holds, left(...context), right(...context));
    return (...context) => sum(asNumber(left(...context)), asNumber(right(...context)));
  }

  #predicates(expressions: Expression[]): Advance {
    const predicates = expressions.map((expression) => this.value(expression));
    return (all, setting) => {
      let nodes = all;
      for (const predicate of predicates) {
        const kept: TreeNode[] = [];
        let position = 0;
        for (const node of nodes) {
          position += 1;
          const value = predicate(node, position, nodes.length, setting);
          if (typeof value === 'number' ? value === position : asBoolean(value)) kept.push(node);
        }
        nodes = kept;
      }
      return nodes;
    };
  }

  #test({ axis, test, target }: Step): NameTest {
    if (test === 'node()') return () => true;
    if (test === 'processing-instruction()')
      return ({ kind, name }) => kind === 'instruction' && (target ?? name.qualified) === name.qualified;
    if (test === 'text()') return ({ kind }) => kind === 'text';
    if (test === 'comment()') return ({ kind }) => kind === 'comment';
    const principal = axis === 'attribute' || axis === 'namespace' ? axis : 'element';
    const hasName = nameTest(test, this.#options);
    return (node, from) => node.kind === principal && hasName(node, from);
  }

  #step(step: Step): Advance {
    const [walk, test, isReverse] = [WALKS[step.axis], this.#test(step), REVERSE.has(step.axis)];
    const [first] = step.predicates;
    const keep = first && this.#predicates(step.predicates);
    // `following-sibling::dd[1]` need not walk to the end of a long list.
    const enough = first?.is === 'constant' && typeof first.value === 'number' ? first.value : Infinity;
    return (nodes, setting) => {
      const all: TreeNode[] = [];
      for (const node of nodes) {
        const found = keep || isReverse ? [] : all;
        walk(node, test, found, enough);
        if (found === all) continue;
        const kept = keep ? keep(found, setting) : found;
        if (isReverse) kept.reverse();
        if (nodes.length === 1) return kept;
        for (const one of kept) all.push(one);
      }
      return nodes.length > 1 ? inOrder(all) : all;
    };
  }

  #steps(steps: Step[]): Advance {
    const advances = steps.flatMap((step, at) => {
      const next = steps[at + 1];
      if (step === ANY_DESCENDANT && next && joinsDescendants(next)) return [];
      return this.#step(
        steps[at - 1] === ANY_DESCENDANT && joinsDescendants(step) ? { ...step, axis: 'descendant' } : step,
      );
    });
    return (start, setting) => {
      let nodes = start;
      for (const advance of advances) nodes = advance(nodes, setting);
      return nodes;
    };
  }

  #path(from: Extract<Expression, { is: 'path' }>['from'], steps: Step[]): Nodes {
    if (from === '//') return this.#anywhere(steps);
    const advance = this.#steps(steps);
    if (from === 'context') return (node, _position, _size, setting) => advance([node], setting);
    if (from === '/') return (node, _position, _size, setting) => advance([rootOf(node)], setting);
    const start = this.#nodes(from);
    return (node, position, size, setting) => advance(start(node, position, size, setting), setting);
  }

  /** A leading `//`. A record is searched as if it were the only child of a document, so it may be the match itself. */
  #anywhere([first = ANY_DESCENDANT, ...rest]: Step[]): Nodes {
    const below = this.#steps([ANY_DESCENDANT, first]);
    const itself =
      first.axis === 'child' || first.axis === 'descendant' ? this.#step({ ...first, axis: 'self' }) : undefined;
    const onward = this.#steps(rest);
    return (node, _position, _size, setting) => {
      const { record } = setting;
      const found = below([record ?? rootOf(node)], setting);
      const own = record && itself?.([record], setting)[0];
      return onward(own ? [own, ...found] : found, setting);
    };
  }
}

function plainAttributeOf(expression: Expression): string | undefined {
  const [step, more] = expression.is === 'path' && expression.from === 'context' ? expression.steps : [];
  return step?.axis === 'attribute' && !more && step.predicates.length === 0 && !/[:*(]/.test(step.test)
    ? step.test
    : undefined;
}

export type XPath = (node: TreeNode, setting: Setting) => XPathValue;

export function compileXPath(text: string, options: NamespaceOptions = {}): XPath {
  try {
    const evaluate = new Compiler(options).value(parseXPath(text));
    return (node, setting) => evaluate(node, 1, 1, setting);
  } catch (cause) {
    throw new MannerlyError('bad-rule', `"${text}" is not XPath: ${messageOf(cause)}`, { cause });
  }
}
