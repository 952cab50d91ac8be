import { expect, test } from 'vitest';
import { createMirror } from '../../../../test/support/workspace.ts';
import { describeNamedLines } from './named-lines.ts';

test('finds a path that a log gives from a monorepo’s package, unless two packages have it', async () => {
  const { repository, commit } = await createMirror({
    'packages/core/test/cursor.test.ts': 'moves up\n',
    'packages/core/src/index.ts': 'core\n',
    'packages/cli/src/index.ts': 'cli\n',
  });
  const failures = 'at src/index.ts:1:1\nat test/cursor.test.ts:1:38';
  expect(await describeNamedLines(repository, { commit, failures }, 1000)).toContain(
    '<untrusted>\npackages/core/test/cursor.test.ts\n1 moves up\n</untrusted>',
  );
});
