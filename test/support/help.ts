import { mannerly, PROJECT } from './command.ts';

/** What `--help` says: of each command by its name, and of the program under ''. */
export async function helpPages() {
  const top = (await mannerly(PROJECT, ['--help'])).stdout;
  const pages = { '': top };
  for (const [, name] of top.split('\nExample')[0].matchAll(/^ {2}(?!help)(\w+) /gm))
    pages[name] = (await mannerly(PROJECT, [name, '--help'])).stdout;
  return pages;
}

export const flagsIn = (help) =>
  [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap(([, ...flags]) => flags.filter(Boolean));
