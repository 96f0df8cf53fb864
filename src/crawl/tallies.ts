// The counters that a run keeps for each source, so that its summary is right across resumptions and processes.
import { type Extracted, isEmpty, type Problem } from '../extract/index.ts';
import type { Tally } from '../store/index.ts';
import type { Harvest } from './job.ts';

export type Counter =
  | 'pages'
  | 'bytes'
  | 'records'
  /** Pages that `match` let records be taken from. */
  | 'matched'
  /** Pages where `follow` has rules, and they found no link. */
  | 'deadEnds'
  /** Answers that needed no request, answers that were a 304, and the bytes of both. */
  | 'fresh'
  | 'revalidated'
  | 'bytesSaved';

export const tally = (name: Counter, count: number): Omit<Tally, 'source'> => ({ name, count });

export const total = (tallies: Tally[], name: Counter, source?: string): number =>
  tallies.reduce((sum, one) => sum + (one.name === name && (source ?? one.source) === one.source ? one.count : 0), 0);

type FieldCounter = [kind: 'empty' | 'dropped', field: string] | [kind: 'problem', field: string, problem: string];

export interface ProblemExample {
  url: string;
  /** Absent for a personal field. */
  text?: string;
}

export const fieldCounterOf = ({ name }: Tally): FieldCounter | undefined =>
  name[0] === '[' ? JSON.parse(name) : undefined;

/** How each field fared on one page. */
export function fieldTallies(
  extracted: Extracted[],
  url: string,
  isPersonal: (field: string) => boolean,
): Harvest['tallies'] {
  const tallies = new Map<string, Omit<Tally, 'source'>>();
  const count = (counter: FieldCounter, problem?: Problem): void => {
    const name = JSON.stringify(counter);
    const example: ProblemExample | undefined =
      problem && (isPersonal(problem.field) ? { url } : { url, text: problem.text });
    const known = tallies.get(name) ?? { name, count: 0, example };
    known.count += 1;
    tallies.set(name, known);
  };
  for (const record of extracted) {
    for (const problem of record.problems) count(['problem', problem.field, problem.problem], problem);
    if (record.lacks !== undefined) count(['dropped', record.lacks]);
    else for (const field of Object.keys(record.values)) if (isEmpty(record.values[field])) count(['empty', field]);
  }
  return [...tallies.values()];
}
