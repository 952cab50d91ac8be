import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { removeFolder } from '@muster/sandbox';
import type { Remote } from '@muster/workspace';
import { onTestFinished } from 'vitest';

/** Null deletes the path. */
export type FileMap = Record<string, string | Buffer | { executable: string } | { link: string } | null>;

export interface TestRepository {
  directory: string;
  remote: Remote;
  /** Runs git in it, and gives what it printed. */
  git(...args: string[]): string;
  write(files: FileMap): void;
  /** Writes the files, commits everything, and gives the commit. */
  commit(files: FileMap, message?: string): string;
  head(): string;
}

const gitEnv = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'maintainer',
  GIT_AUTHOR_EMAIL: 'maintainer@example.com',
  GIT_COMMITTER_NAME: 'maintainer',
  GIT_COMMITTER_EMAIL: 'maintainer@example.com',
};

/** Removed when the current test ends. */
export function temporaryFolder(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'muster-test-')));
  onTestFinished(() => removeFolder(directory));
  return directory;
}

/** A real repository on `main`, with one commit of the files, or with no commit when none are given. */
export function createRepository(
  files?: FileMap,
  directory = temporaryFolder(),
  objectFormat = 'sha1',
): TestRepository {
  mkdirSync(directory, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: directory, env: gitEnv, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const repository: TestRepository = {
    directory,
    remote: { url: `file://${directory}`, token: async () => undefined },
    git,
    write: (more) => writeFiles(directory, more),
    commit(more, message = 'Change files') {
      writeFiles(directory, more);
      git('add', '--all');
      git('commit', '--quiet', '--allow-empty', '--message', message);
      return repository.head();
    },
    head: () => git('rev-parse', 'HEAD'),
  };
  git('init', '--quiet', '--initial-branch=main', `--object-format=${objectFormat}`);
  git('config', 'gc.auto', '0');
  if (files) repository.commit(files, 'Start the project');
  return repository;
}

export function writeFiles(directory: string, files: FileMap): void {
  for (const [name, file] of Object.entries(files)) {
    const path = join(directory, name);
    rmSync(path, { recursive: true, force: true });
    if (file === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof file === 'string' || Buffer.isBuffer(file)) writeFileSync(path, file);
    else if ('link' in file) symlinkSync(file.link, path);
    else {
      writeFileSync(path, file.executable);
      chmodSync(path, 0o755);
    }
  }
}
