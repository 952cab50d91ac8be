import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repositoryRoot, tree } from './tree.ts';

function check(files: Record<string, string>) {
  const script = join(repositoryRoot, 'scripts/check-imports.ts');
  return spawnSync(process.execPath, [script, tree(files)], { encoding: 'utf8' });
}

it('allows events, the layers below, and anything in a test', () => {
  const { status } = check({
    'packages/tools/src/read.ts': `import '@muster/events'; import '@muster/budget'; import './glob.ts'; import 'zod';`,
    'packages/digest/src/notes.ts': `// import '@muster/engine';\nexport const text = "import '@muster/engine'";`,
    'packages/budget/src/ledger.test.ts': `import '@muster/store';`,
  });

  expect(status).toBe(0);
});

it('fails on every way of importing upwards or sideways', () => {
  const { status, stderr } = check({
    'packages/budget/src/a.ts': `import type { Store } from '@muster/store';`,
    'packages/budget/src/b.ts': `export * from '@muster/models';`,
    'packages/budget/src/c.ts': `export { digest } from '@muster/digest';`,
    'packages/budget/src/d.ts': `await import('@muster/cli');`,
    'packages/budget/src/e.ts': `type Engine = typeof import('@muster/engine');`,
    'packages/budget/src/f.ts': `import '../../events/src/event.ts';`,
    'packages/new/src/g.ts': '',
  });

  expect(status).toBe(1);
  expect(stderr.trim().split('\n')).toEqual([
    'packages/budget/src/a.ts: budget may not import @muster/store.',
    'packages/budget/src/b.ts: budget may not import @muster/models.',
    'packages/budget/src/c.ts: budget may not import @muster/digest.',
    'packages/budget/src/d.ts: budget may not import @muster/cli.',
    'packages/budget/src/e.ts: budget may not import @muster/engine.',
    'packages/budget/src/f.ts: ../../events/src/event.ts is outside budget. Import a package by its name.',
    'packages/new/src/g.ts: add new to the layers in scripts/check-imports.ts.',
  ]);
});

it('fails when it finds nothing to check', () => {
  expect(check({}).status).toBe(1);
});
