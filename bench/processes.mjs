import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** Runs a whole program with its output in a file. Gives its time and, for mannerly, its peak memory. */
export async function timed([program, ...args], output) {
  const file = openSync(output, 'w');
  const began = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', file, 'pipe', 'pipe'] });
  const [errors, peak, [code]] = await Promise.all([text(child.stderr), text(child.stdio[3]), once(child, 'close')]);
  const seconds = (performance.now() - began) / 1000;
  closeSync(file);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${errors}`);
  return { seconds, megabytes: (Number(peak) * 1024) / 1e6 };
}

export const mannerly = (...args) => [
  process.execPath,
  '--require',
  `${import.meta.dirname}/peak-memory.cjs`,
  `${import.meta.dirname}/../dist/cli/mannerly.cjs`,
  ...args,
];

/** A Python that has Scrapy: the one that BENCH_PYTHON names, or one that micromamba makes here. */
export function pythonWithScrapy() {
  const folder = `${import.meta.dirname}/peers/python`;
  if (process.env.BENCH_PYTHON) return process.env.BENCH_PYTHON;
  if (!existsSync(folder))
    spawnSync('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'python=3.12', 'scrapy']);
  return existsSync(`${folder}/bin/python`) ? `${folder}/bin/python` : undefined;
}
