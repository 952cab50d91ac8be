import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Change, Project } from '@muster/events';
import { removeFolder } from '@muster/sandbox';
import type { Repository } from '@muster/workspace';
import { afterAll, beforeAll } from 'vitest';
import { createRepository } from '../../../test/support/git.ts';
import { createProject, createWorkspaces, hostEnv } from '../../../test/support/workspace.ts';
import type { Bench } from '../src/index.ts';

/** Null is a file that is not there. */
export type Files = Record<string, string | null>;

interface TestProject {
  /** Each of its checkouts has its number in `$CHECKOUT`, from which a test can be flaky to order. */
  bench(project?: Partial<Project>): Bench;
  /** The edits, as a change to a commit of the files. The same files give the same commit. */
  change(files: Files, edits: Files): Promise<Change>;
}

/** A real repository and sandbox, for the tests of one file. */
export function useProject(): TestProject {
  const home = mkdtempSync(join(tmpdir(), 'muster-gate-'));
  const { directory, remote } = createRepository(undefined, join(home, 'origin'));
  let repository: Repository;

  beforeAll(async () => {
    repository = await createWorkspaces(home).mirror('project');
  });
  afterAll(() => removeFolder(home));

  return {
    bench(project) {
      let count = 0;
      const checkout: Repository['checkout'] = (options) => {
        count += 1;
        return repository.checkout({
          ...options,
          project: { ...options.project, env: { CHECKOUT: `${count}` } },
        });
      };
      return {
        repository: { ...repository, checkout },
        project: createProject(project),
        commandTimeMs: 30_000,
        spareMs: () => 60_000,
        signal: new AbortController().signal,
      };
    },
    async change(files, edits) {
      const before = `refs/heads/${randomUUID()}`;
      const after = `${before}-edited`;
      const input = commitOf(before, files) + commitOf(after, edits, `from ${before}\n`);
      execFileSync('git', ['fast-import', '--quiet'], { cwd: directory, env: hostEnv, input });
      const [base = '', head = ''] = await repository.fetch(remote, [before, after]);
      return repository.changeBetween(base, head);
    },
  };
}

function commitOf(ref: string, files: Files, parent = ''): string {
  const entries = Object.entries(files).map(([path, text]) =>
    text === null ? `D ${path}\n` : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  return `commit ${ref}\ncommitter maintainer <maintainer@example.com> 0 +0000\ndata 0\n${parent}${entries.join('')}\n`;
}
