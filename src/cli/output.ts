import { checkWritable, exportOf, type Format, formatFor, writeWhole } from '../export/index.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { emit, printable, tell } from './terminal.ts';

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

/** Checks the flags, and that the file can be written. */
export async function outputFor({ out, format, includePersonal }: OutputFlags): Promise<Output> {
  const file = out === '-' || out === '/dev/stdout' ? undefined : out;
  const output = { file, format: formatFor(format, file), includePersonal };
  if (file !== undefined) await checkWritable(file);
  return output;
}

export async function writeOutput(
  store: Store,
  run: StoredRun,
  { file, format, includePersonal }: Output,
): Promise<void> {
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
