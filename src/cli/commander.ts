import { lazy } from '../lazy.ts';

/** It is CommonJS, which `require` loads in half the time that `import` takes. */
export const { Command, CommanderError, Option } = lazy<typeof import('commander')>('commander')();
