// XPath 1.0 §3, to a tree. `*:name` is the one addition.

export const AXES = [
  'ancestor',
  'ancestor-or-self',
  'attribute',
  'child',
  'descendant',
  'descendant-or-self',
  'following',
  'following-sibling',
  'namespace',
  'parent',
  'preceding',
  'preceding-sibling',
  'self',
] as const;

export type Axis = (typeof AXES)[number];

export interface Step {
  axis: Axis;
  /** A name test, or one of `node()`, `text()`, `comment()` and `processing-instruction()`. */
  test: string;
  /** Of a processing instruction. */
  target?: string | undefined;
  predicates: Expression[];
}

export type Expression =
  | { is: 'constant'; value: string | number }
  | { is: 'variable'; name: string }
  | { is: 'call'; name: string; operands: Expression[] }
  | { is: 'operation'; operator: string; left: Expression; right: Expression }
  | { is: 'negation'; operand: Expression }
  | { is: 'filter'; operand: Expression; predicates: Expression[] }
  /** `//` is a path that starts with two slashes. Its first step is the one after them. */
  | { is: 'path'; from: 'context' | '/' | '//' | Expression; steps: Step[] };

const NAME = String.raw`[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}_.\-·]*`;
const TOKEN = new RegExp(
  String.raw`\s*("[^"]*"|'[^']*'|\d+(?:\.\d*)?|\.\d+|\$?(?:${NAME}|\*)(?::(?:${NAME}|\*))?|::|//|\.\.|[!<>]=|[-/|+=<>()[\].@,])`,
  'uy',
);
const IS_NAME = /^[\p{L}\p{Nl}_*]/u;
const NODE_TYPES = ['node', 'text', 'comment', 'processing-instruction'];

/** From the loosest to the tightest. */
const OPERATORS = [['or'], ['and'], ['=', '!='], ['<', '<=', '>', '>='], ['+', '-'], ['*', 'div', 'mod']];
const MOST_TOKENS = 1000;

export const ANY_DESCENDANT: Step = { axis: 'descendant-or-self', test: 'node()', predicates: [] };

class Parser {
  readonly #tokens: string[] = [];
  #at = 0;

  constructor(text: string) {
    for (let at = 0; at < text.trimEnd().length; at = TOKEN.lastIndex) {
      TOKEN.lastIndex = at;
      const token = TOKEN.exec(text)?.[1];
      const rest = text.slice(at).trim();
      if (token === undefined)
        throw new Error(/^["']/.test(rest) ? 'a quote is not closed' : `"${rest[0]}" has no meaning there`);
      if (this.#tokens.push(token) > MOST_TOKENS)
        throw new Error(`it has over ${MOST_TOKENS} parts, which is the limit`);
    }
  }

  whole(): Expression {
    const expression = this.#binary(0);
    if (this.#peek() !== '') this.#fail('its end');
    return expression;
  }

  #peek(ahead = 0): string {
    return this.#tokens[this.#at + ahead] ?? '';
  }

  #take(): string {
    this.#at += 1;
    return this.#peek(-1);
  }

  #skip(token: string): boolean {
    return this.#peek() === token && !!this.#take();
  }

  #expect(token: string): void {
    if (!this.#skip(token)) this.#fail(`"${token}"`);
  }

  #fail(expected: string): never {
    const where = this.#at > 0 ? ` after "${this.#tokens.slice(Math.max(0, this.#at - 3), this.#at).join('')}"` : '';
    throw new Error(
      `${expected} should come${where || ' first'}, ${this.#peek() ? `not "${this.#peek()}"` : 'but it ends'}`,
    );
  }

  /** A name is an operator only where an operator is due, which is what §3.7 comes to. */
  #binary(level: number): Expression {
    const operators = OPERATORS[level];
    if (!operators) return this.#unary();
    let left = this.#binary(level + 1);
    while (operators.includes(this.#peek()))
      left = { is: 'operation', operator: this.#take(), left, right: this.#binary(level + 1) };
    return left;
  }

  #unary(): Expression {
    if (this.#skip('-')) return { is: 'negation', operand: this.#unary() };
    let left = this.#path();
    while (this.#skip('|')) left = { is: 'operation', operator: '|', left, right: this.#path() };
    return left;
  }

  #path(): Expression {
    if (this.#skip('//')) return { is: 'path', from: '//', steps: this.#steps([this.#step()]) };
    if (this.#skip('/')) {
      const hasStep = IS_NAME.test(this.#peek()) || ['.', '..', '@'].includes(this.#peek());
      return { is: 'path', from: '/', steps: hasStep ? this.#steps([this.#step()]) : [] };
    }
    const operand = this.#primary();
    if (!operand) return { is: 'path', from: 'context', steps: this.#steps([this.#step()]) };
    const predicates = this.#predicates();
    const from: Expression = predicates.length > 0 ? { is: 'filter', operand, predicates } : operand;
    const steps = this.#steps([]);
    return steps.length > 0 ? { is: 'path', from, steps } : from;
  }

  #primary(): Expression | undefined {
    const token = this.#peek();
    if (/^["']/.test(token)) return { is: 'constant', value: this.#take().slice(1, -1) };
    if (/^\.?\d/.test(token)) return { is: 'constant', value: Number(this.#take()) };
    if (token[0] === '$') return { is: 'variable', name: this.#take().slice(1) };
    if (this.#skip('(')) {
      const inner = this.#binary(0);
      this.#expect(')');
      return inner;
    }
    if (!IS_NAME.test(token) || this.#peek(1) !== '(' || NODE_TYPES.includes(token)) return undefined;
    this.#at += 2;
    const operands: Expression[] = [];
    if (this.#skip(')')) return { is: 'call', name: token, operands };
    do operands.push(this.#binary(0));
    while (this.#skip(','));
    this.#expect(')');
    return { is: 'call', name: token, operands };
  }

  #steps(steps: Step[]): Step[] {
    while (this.#peek() === '/' || this.#peek() === '//') {
      if (this.#take() === '//') steps.push(ANY_DESCENDANT);
      steps.push(this.#step());
    }
    return steps;
  }

  #step(): Step {
    if (this.#skip('.')) return { axis: 'self', test: 'node()', predicates: [] };
    if (this.#skip('..')) return { axis: 'parent', test: 'node()', predicates: [] };
    let axis: Axis | undefined = this.#skip('@') ? 'attribute' : 'child';
    if (axis === 'child' && this.#peek(1) === '::') {
      axis = AXES.find((name) => name === this.#peek());
      if (!axis)
        throw new Error(/^(?:text|attr)$/.test(this.#peek(2)) ? 'it looks like CSS' : `"${this.#peek()}" is no axis`);
      this.#at += 2;
    }
    if (!IS_NAME.test(this.#peek())) this.#fail('a name');
    const name = this.#take();
    if (!this.#skip('(')) return { axis, test: name, predicates: this.#predicates() };
    if (!NODE_TYPES.includes(name)) throw new Error(`in XPath 1.0 a function cannot be a step; write ${name}(PATH)`);
    const target =
      name === 'processing-instruction' && /^["']/.test(this.#peek()) ? this.#take().slice(1, -1) : undefined;
    this.#expect(')');
    return { axis, test: `${name}()`, target, predicates: this.#predicates() };
  }

  #predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.#skip('[')) {
      predicates.push(this.#binary(0));
      this.#expect(']');
    }
    return predicates;
  }
}

export const parseXPath = (text: string): Expression => new Parser(text).whole();
