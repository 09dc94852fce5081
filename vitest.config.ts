import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/build-first.ts',
    setupFiles: 'test/seed-properties.ts',
    testTimeout: 120_000,
    // Only a stalled child process gets a second try. No failed assertion does.
    retry: { count: 1, condition: /the command stalled/ },
    hookTimeout: 120_000,
  },
});
