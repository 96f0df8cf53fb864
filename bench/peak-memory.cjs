// Loaded before a measured Node program. At its exit, writes its peak resident memory, in KiB, to descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
