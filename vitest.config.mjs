import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many tests wait for a child process, so two at a time pay off even on two cores.
  test: { include: ['{src,test}/**/*.test.ts'], testTimeout: 60_000, slowTestThreshold: 5000, maxWorkers: '100%' },
});
