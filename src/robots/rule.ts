import { patternOf } from './escapes.ts';

/** An Allow or a Disallow line. */
export class Rule {
  readonly allow: boolean;
  readonly line: number;
  /** The pattern up to its first wildcard or its anchor. */
  readonly prefix: string;
  /** Of two rules that match, the one of higher rank decides: the longer, or else Allow (RFC 9309 §2.2.2). */
  readonly rank: number;
  readonly pattern: string;
  #pieces: string[] | undefined;

  constructor(allow: boolean, value: string, line: number) {
    const pattern = patternOf(value);
    const star = pattern.indexOf('*');
    this.allow = allow;
    this.line = line;
    this.pattern = pattern;
    this.prefix = star >= 0 ? pattern.slice(0, star) : pattern.endsWith('$') ? pattern.slice(0, -1) : pattern;
    this.rank = 2 * pattern.length + (allow ? 1 : 0);
  }

  /** Takes each piece between wildcards at its first place. That never loses a match, so nothing is tried twice. */
  matches(path: string): boolean {
    const { prefix, pattern } = this;
    // V8 compares two strings natively, and runs `startsWith` a character at a time.
    if (path.substring(0, prefix.length) !== prefix) return false;
    if (prefix.length === pattern.length) return true;
    if (pattern[prefix.length] === '$') return path.length === prefix.length;
    this.#pieces ??= pattern.slice(prefix.length).split('*').filter(Boolean);
    let at = prefix.length;
    for (const piece of this.#pieces) {
      if (piece.endsWith('$')) return path.length - (piece.length - 1) >= at && path.endsWith(piece.slice(0, -1));
      const found = path.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return true;
  }
}
