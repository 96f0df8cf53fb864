export { compileCss, type Query } from './css.ts';
export {
  compileRecords,
  compileRegex,
  type Extracted,
  isEmpty,
  type Problem,
  type Rule,
  ruleText,
  type Value,
} from './fields.ts';
export { type Link, Page } from './page.ts';
export { convert, Doubt, type Money, VALUE_TYPES, type ValueType } from './values/convert.ts';
