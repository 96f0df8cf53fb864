// Where `mannerly robots` gets its files from: the disk, or each URL's origin.
import { createReadStream } from 'node:fs';
import { causeInWords } from '../disk.ts';
import { MannerlyError } from '../errors.ts';
import { parseRobots, ROBOTS_LIMIT, type Robots } from '../robots/index.ts';

/** A robots.txt, or why there is none to go by. */
export type RobotsFile =
  { name: string; robots: Robots; note?: string | undefined } | { name: string; error: MannerlyError };

export async function readRobotsFile(file: string): Promise<RobotsFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > ROBOTS_LIMIT) break;
    }
  } catch (cause) {
    throw new MannerlyError(
      'bad-usage',
      `Cannot read ${file}: ${causeInWords(cause)}. --file takes a robots.txt on this machine.`,
      { cause },
    );
  }
  return { name: file === '-' ? 'robots.txt' : file, robots: parseRobots(Buffer.concat(chunks)) };
}

/** Downloads each origin's file once, through the gate and under mannerly's own name, whichever agent is asked about. */
export async function downloadRobotsFiles(
  origins: string[],
  flags: { store?: string; contact?: string },
): Promise<Map<string, RobotsFile>> {
  const { Gate, PassingMemory, RefusedError } = await import('../gate/index.ts');
  const { isContact, paceInNumbers } = await import('../plan/index.ts');
  const { openStore, storeExists, storeLocation } = await import('../store/index.ts');
  const { contact = 'a person checks robots.txt by hand' } = flags;
  if (flags.contact !== undefined && !isContact(contact)) {
    throw new MannerlyError('bad-usage', `--contact takes a URL or an e-mail address, not "${contact}".`);
  }
  // A store knows of blocks and waits. But a question should not leave one behind, unless it is asked to.
  const location = storeLocation(flags.store);
  const store = flags.store || storeExists(location) ? await openStore(location, { create: true }) : undefined;
  const gate = new Gate({
    identity: { token: 'mannerly', contact },
    pace: paceInNumbers(),
    memory: store?.memory ?? new PassingMemory(),
    since: Date.now(),
  });
  async function download(origin: string): Promise<[string, RobotsFile]> {
    const name = `${origin}/robots.txt`;
    try {
      return [origin, { name, ...(await gate.robotsOf(new URL(origin), true)) }];
    } catch (error) {
      if (error instanceof RefusedError) return [origin, { name, error }];
      throw error;
    }
  }
  try {
    return new Map(await Promise.all([...new Set(origins)].map(download)));
  } finally {
    await gate.close();
    await store?.close();
  }
}
