import { defineConfig } from 'vitest/config';

/** These go with `npm test`, which has three minutes. The others are `npm run test:stories`. */
const MAIN_STORIES = 'test/e2e/{debugger,cli,team-card}.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: [
            '{packages,apps}/*/src/**/*.test.ts',
            'test/{github,manual,models,tooling}/**/*.test.ts',
            MAIN_STORIES,
          ],
        },
      },
      { extends: true, test: { name: 'stories', include: ['test/e2e/*.test.ts'], exclude: [MAIN_STORIES] } },
    ],
    setupFiles: ['test/support/offline.ts'],
    globalSetup: ['test/support/scratch.ts'],
    // Node loads the source itself, once for each worker.
    isolate: false,
    experimental: { viteModuleRunner: false, nodeLoader: false },
    // Tests drive real git, sandboxes and servers, and spend a third of their time waiting for them.
    maxWorkers: 4,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
