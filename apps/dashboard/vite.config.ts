import { defineConfig } from 'vite';

export default defineConfig({
  root: `${import.meta.dirname}/src/browser`,
  base: '/dashboard/',
  logLevel: 'warn',
  build: {
    outDir: `${import.meta.dirname}/../../dist/dashboard`,
    // Another process may be serving the folder.
    emptyOutDir: false,
    // The pages' policy allows no data: address.
    assetsInlineLimit: 0,
    license: { fileName: 'third-party-licences.md' },
    rolldownOptions: {
      // The pages use a few formatters from Muster's packages, and must not bring the rest with them.
      treeshake: { moduleSideEffects: (id) => /\/src\/browser\/|\.(?:css|html)$|^\0/.test(id) },
      // "use client" means nothing outside a server framework.
      checks: { moduleLevelDirective: false },
    },
  },
});
