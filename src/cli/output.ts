import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { MannerlyError } from '../errors.ts';
import { checkWritable, exportOf, type Format, formatFor, writeWhole } from '../export/index.ts';
import { isPartOfStore, type Store, type StoredRun } from '../store/index.ts';
import { printable } from '../wording.ts';
import { emit, tell } from './terminal.ts';

export interface OutputFlags {
  out?: string;
  format?: string;
  includePersonal?: boolean;
}

export interface Output {
  /** Absent for standard output. */
  file: string | undefined;
  format: Format;
  includePersonal: boolean | undefined;
}

/** Checks the flags, and that the file can be written and is neither the plan nor in the store. */
export async function outputFor(
  { out, format, includePersonal }: OutputFlags,
  plan: string,
  store: string,
): Promise<Output> {
  const file = out === '-' || out === '/dev/stdout' ? undefined : out;
  if (file === '') throw new MannerlyError('bad-usage', '--out is empty. Give a file, or - for standard output.');
  const output = { file, format: formatFor(format, file), includePersonal };
  if (file === undefined) return output;
  if ((resolve(file) === resolve(plan) && existsSync(plan)) || isPartOfStore(file, store)) {
    throw new MannerlyError(
      'bad-usage',
      `--out would write over ${file}, which is the plan or part of the store. Name another file.`,
    );
  }
  await checkWritable(file);
  return output;
}

async function hasRecords(store: Store, run: StoredRun): Promise<boolean> {
  for await (const _ of store.runs.records(run.id)) return true;
  return false;
}

export async function writeOutput(
  store: Store,
  run: StoredRun,
  { file, format, includePersonal }: Output,
): Promise<void> {
  if (file !== undefined && run.outcome !== 'done' && existsSync(file) && !(await hasRecords(store, run))) {
    return tell(`${file} is left as it was, since run ${run.id} has no records and is not done.`);
  }
  const pieces = exportOf(store, run, format, { includePersonal });
  if (file === undefined) {
    // CSV has no way to escape a site's control characters, so a terminal is shown them instead.
    for await (const piece of pieces)
      await emit(process.stdout.isTTY ? printable(piece.replaceAll('\r\n', '\n')) : piece);
  } else {
    await writeWhole(file, pieces);
    tell(`Wrote ${file}`);
  }
  const personal = run.layout.flatMap(({ fields }) => fields.filter((field) => field.personal).map(({ name }) => name));
  if (!includePersonal && personal.length > 0)
    tell(`Masked as personal: ${[...new Set(personal)].join(', ')}. --include-personal gives the values.`);
}
