/** What a reader gives in place of a value that it would have to guess. The problem never quotes the text. */
export class Doubt {
  readonly problem: string;

  constructor(problem: string) {
    this.problem = problem;
  }
}
