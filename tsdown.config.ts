import { execFileSync } from 'node:child_process';
import license from 'rollup-plugin-license';
import { defineConfig } from 'tsdown';

// Whatever the root package.json does not list as a dependency is bundled, and each `import()` becomes its own file.
export default defineConfig({
  entry: {
    main: 'apps/cli/src/main.ts',
    index: 'packages/engine/src/library/index.ts',
    subprocess: 'packages/engine/src/library/subprocess.ts',
  },
  platform: 'node',
  fixedExtension: false,
  shims: true,
  copy: 'packages/tools/src/sandboxed',
  // zod is installed only for its types, which the library's refer to.
  deps: {
    onlyBundle: false,
    alwaysBundle: [/^zod/],
    dts: { alwaysBundle: [/^@muster\//], neverBundle: ['zod'] },
  },
  dts: { entry: 'packages/engine/src/library/index.ts' },
  plugins: [
    license({ thirdParty: { output: 'dist/third-party-licences.txt' } }),
    // The registry uses none of gray-matter's parsers, which are a tenth of what `muster run` would load.
    {
      name: 'no-parsers',
      load: (id: string) => (id.endsWith('/gray-matter/lib/engines.js') ? 'module.exports = {};' : null),
    },
  ],
  // Node loads pure ASCII about a tenth faster. Lines and names stay as they are, for stack traces.
  outputOptions: { comments: false, charset: 'ascii' },
  report: false,
  // Probot's rate limiter uses `eval` to load Redis, which nobody who installs Muster can mend.
  checks: { eval: false },
  // The dashboard's pages go into the folder that this has just emptied.
  hooks: {
    'build:done': () =>
      void execFileSync(process.execPath, ['../../node_modules/vite/bin/vite.js', 'build'], {
        cwd: 'apps/dashboard',
        env: {},
        stdio: 'inherit',
      }),
  },
});
