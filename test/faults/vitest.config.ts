import { defineConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';

const closingLine: Reporter = {
  onTestRunEnd(modules, errors) {
    const count = (state: 'passed' | 'failed') =>
      modules.flatMap(({ children }) => [...children.allTests(state)]).length;
    const unloaded = modules.filter((module) => module.errors().length > 0);
    console.log(`${count('passed')} passed, ${count('failed') + unloaded.length + errors.length} failed`);
  },
};

export default defineConfig({
  test: {
    include: ['test/faults/*.test.ts'],
    globalSetup: ['test/faults/bundle.ts'],
    setupFiles: ['test/support/offline.ts'],
    reporters: ['verbose', closingLine],
    disableConsoleIntercept: true,
    // The burst is measured, so it has the machine to itself.
    fileParallelism: false,
    testTimeout: 30 * 60_000,
    hookTimeout: 120_000,
  },
});
