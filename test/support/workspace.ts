import { readFileSync } from 'node:fs';
import type { Project } from '@muster/events';
import { createSandbox } from '@muster/sandbox';
import { type CheckoutOptions, openWorkspaces, type Workspace, type Workspaces } from '@muster/workspace';
import { onTestFinished } from 'vitest';
import { createRepository, type FileMap, temporaryFolder } from './git.ts';

export const hostEnv = { PATH: process.env.PATH };
const sandbox = createSandbox({ env: hostEnv });

/** Installs nothing unless the test gives `setup`, or sets it to undefined. */
export function createProject(project: Partial<Project> = {}): Project {
  return { setup: [], build: [], verify: [], env: {}, services: [], ...project };
}

export function createWorkspaces(home = temporaryFolder()): Workspaces {
  return openWorkspaces({ home, env: hostEnv, sandbox });
}

/** A real repository of the files, fetched into a real mirror. */
export async function createMirror(files: FileMap) {
  const origin = createRepository(files);
  const home = temporaryFolder();
  const workspaces = createWorkspaces(home);
  const repository = await workspaces.mirror('test');
  const commit = origin.head();
  await repository.fetch(origin.remote, [commit]);
  return { origin, home, workspaces, repository, commit };
}

/** A real sandboxed checkout of the files, closed when the current test ends. */
export async function createWorkspace(files: FileMap, project: Partial<Project> = {}) {
  const mirror = await createMirror(files);
  const workspace = await checkOut(mirror.repository, {
    commit: mirror.commit,
    project: createProject(project),
  });
  return { ...mirror, workspace };
}

export async function checkOut(
  source: { checkout(options: CheckoutOptions): Promise<Workspace> },
  options: Partial<CheckoutOptions> & { commit: string },
): Promise<Workspace> {
  const signal = new AbortController().signal;
  const workspace = await source.checkout({
    project: createProject(),
    runsCommands: true,
    signal,
    ...options,
  });
  onTestFinished(() => workspace.close());
  return workspace;
}

/** What a script printed. A failure throws. */
export async function shell(workspace: Workspace, script: string): Promise<string> {
  const { exitCode, outputFile } = await workspace.run({ script: `set -e\n${script}`, timeoutMs: 30_000 });
  const output = readFileSync(outputFile, 'utf8').trimEnd();
  if (exitCode !== 0) throw new Error(`The script exited with ${exitCode}: ${output}`);
  return output;
}
