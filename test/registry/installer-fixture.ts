import { copyFileSync, constants } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '@muster/events';
import { createSandbox } from '@muster/sandbox';
import { createInstaller } from '../../packages/workspace/src/setup/create-installer.ts';
import type {
  Installation,
  InstallerOptions,
  InstallRequest,
} from '../../packages/workspace/src/setup/installer.ts';
import { folderWith, openShell } from './fixtures.ts';
import { memoryTree } from './memory-tree.ts';

export function projectWith(settings: Partial<Project> = {}): Project {
  return { build: [], verify: [], env: {}, services: [], ...settings };
}

export function requestFor(
  files: Record<string, string>,
  more: Partial<InstallRequest> = {},
): InstallRequest {
  const signal = new AbortController().signal;
  return {
    repository: 'one',
    root: '/workspace',
    project: projectWith(),
    tree: memoryTree(files),
    signal,
    ...more,
  };
}

/** A PATH with the pnpm of this repository's own dependencies, which the sandbox would not show in place. */
export function pathWithPnpm(): string {
  const folder = folderWith();
  copyFileSync(
    // With its install script denied, pnpm's own bin is only a shim for this.
    join(import.meta.dirname, `../../node_modules/@pnpm/exe.${process.platform}-${process.arch}/pnpm`),
    join(folder, 'pnpm'),
    constants.COPYFILE_FICLONE,
  );
  return `${folder}:${process.env.PATH}`;
}

/** A real installer and sandbox, on a host with an empty home and only the given variables. */
export function installerOn(host: NodeJS.ProcessEnv, more: Partial<InstallerOptions> = {}) {
  const env = { PATH: process.env.PATH, HOME: folderWith(), ...host };
  const options = { home: folderWith(), sandbox: createSandbox({ env }), env, ...more };
  return {
    ...createInstaller(options),
    options,
    /** What a script prints in a checkout of these files, with the installation in place. */
    async printIn(
      { layers, home, env: own }: Installation,
      script: string,
      files: Record<string, string> = {},
    ) {
      const shell = await openShell(options.sandbox, {
        directory: folderWith(files),
        layers,
        home,
        env: own,
      });
      return shell.print(script);
    },
  };
}
