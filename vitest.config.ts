import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,apps}/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    exclude: ['test/browser/**', 'test/faults/**'],
    setupFiles: ['test/support/offline.ts'],
    // Tests drive real git, sandboxes and servers, and share two cores in CI.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
