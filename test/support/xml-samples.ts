// Well-formed documents and XPath expressions, made up by fast-check.
import fc from 'fast-check';

const of = (...items) => fc.constantFrom(...items);
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));

export const NAMESPACES = { p: 'urn:one', q: 'urn:two' };

const WORDS = of('1', '2', ' 3 ', '-4.5', 'x', 'x y', 'é𝒳', '&amp;&lt;', '&#x41;&#10;', '\n', 'a\r\nb', '>');
const attributes = fc
  .uniqueArray(fc.tuple(of('k', 'n', 'p:k', 'xml:lang'), fc.oneof(WORDS, of('en', 'en-GB', ''))), {
    selector: ([name]) => name,
    maxLength: 3,
  })
  .map((pairs) => pairs.map(([name, value]) => ` ${name}="${value}"`).join(''));
const declaration = of('', '', '', ' xmlns="urn:one"', " xmlns=''", ' xmlns:q="urn:one"');

/** `leaves` is what may stand between elements. */
export function documents(leaves = fc.oneof(WORDS, WORDS, of('<!-- c -->', '<?pi v?>', '<?other?>'))) {
  const { element } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 4, depthSize: 'large' }, leaves, tie('element'), tie('element')),
    element: fc
      .tuple(
        of('a', 'a', 'b', 'item', 'p:a', 'q:b', '名'),
        declaration,
        attributes,
        fc.array(tie('node'), { maxLength: 4 }),
      )
      .map(([name, xmlns, rest, inner]) =>
        inner.length > 0 ? `<${name}${xmlns}${rest}>${inner.join('')}</${name} >` : `<${name}${xmlns}${rest}/>`,
      ),
  }));
  return joined(
    '<r xmlns:p="urn:one" xmlns:q="urn:two">',
    fc.array(element, { minLength: 2, maxLength: 4 }).map((all) => all.join('')),
    '</r>',
  );
}

export const withCdata = fc.oneof(WORDS, of('<![CDATA[<item>&]]>', '<![CDATA[]]>', '<!-- </item> -->'));

const AXES = [
  '',
  '',
  '',
  'descendant::',
  'descendant-or-self::',
  'self::',
  'parent::',
  'ancestor::',
  'ancestor-or-self::',
  'following::',
  'following-sibling::',
  'preceding::',
  'preceding-sibling::',
];
const TESTS = ['*', '*', 'a', 'b', 'p:a', 'q:*', '名', 'node()', 'text()', 'comment()', "processing-instruction('pi')"];

export const { anyExpression: expressions } = fc.letrec((tie) => {
  const [nodes, string, number, boolean, any] = ['nodes', 'string', 'number', 'boolean', 'anyExpression'].map(tie);
  const nested = (leaf, ...others) =>
    fc.oneof({ maxDepth: 3, depthIdentifier: 'expression', depthSize: 'medium' }, leaf, ...others);
  const predicate = nested(
    of('', '', '[1]', '[2]', '[last()]', '[position() > 1]', "[@k='1']", '[@n]'),
    joined('[', any, ']'),
    joined('[', boolean, '][1]'),
  );
  const step = fc.oneof({ weight: 9, arbitrary: joined(of(...AXES), of(...TESTS), predicate) }, of('.', '..'));
  const ending = of('', '', '', '/@*', '/@k', '/@p:k', '//@n', '/@k/..', '/@*/ancestor::*[1]');
  // libxml2 writes a fraction with 15 digits, where the standard asks for all that tell it apart.
  const text = fc.oneof(string, nodes, boolean);
  return {
    nodes: nested(
      of('//*', '//a', '//text()', '*', '//@*'),
      {
        weight: 4,
        arbitrary: joined(
          of('', '/', '//', './/', '//*/'),
          step,
          fc.array(joined(of('/', '//'), step), { maxLength: 2 }).map((all) => all.join('')),
          ending,
        ),
      },
      joined('(', nodes, ' | ', nodes, ')'),
      joined('(', nodes, ')', predicate),
    ),
    string: nested(
      of("'x'", '"1"', "''", "' 2 '", "'é𝒳'", 'name()', 'string()'),
      joined(of('string(', 'name(', 'local-name(', 'namespace-uri(', 'normalize-space('), nodes, ')'),
      joined(of('concat(', 'substring-before(', 'substring-after('), text, ', ', text, ')'),
      joined('substring(', text, ', ', number, fc.oneof(of(''), joined(', ', number)), ')'),
      joined('translate(', text, ", 'x1é', 'Y')"),
      joined('string(count(', nodes, ') div 2)'),
    ),
    number: nested(
      of('0', '1', '2', '1.5', '.5', '-1', '(0 div 0)', '(1 div 0)'),
      joined(of('count(', 'sum(', 'number(', 'string-length('), nodes, ')'),
      joined(of('floor(', 'ceiling(', 'round(', '-('), number, ')'),
      joined('(', any, of(' + ', ' - ', ' * ', ' div ', ' mod '), any, ')'),
    ),
    boolean: nested(
      of('true()', 'false()', "lang('en')"),
      joined(of('not(', 'boolean('), any, ')'),
      joined(of('contains(', 'starts-with('), text, ', ', text, ')'),
      {
        weight: 3,
        arbitrary: joined('(', any, of(' = ', ' != ', ' < ', ' <= ', ' > ', ' >= ', ' and ', ' or '), any, ')'),
      },
    ),
    anyExpression: fc.oneof(nodes, nodes, string, number, boolean),
  };
});
