import { join } from 'node:path';
import { DAY_MS } from '@muster/events';
import { openLocal } from './local/open-local.ts';
import { folderName, type Host, openMirror } from './mirror.ts';
import { openRepository } from './open-repository.ts';
import { createInstaller, type InstallerOptions } from './setup/index.ts';
import { discard, sweepMirrors } from './sweep.ts';
import type { Workspaces } from './workspaces.ts';

const UNUSED_MS = 14 * DAY_MS;

export function openWorkspaces(options: InstallerOptions & { plainFolders?: boolean }): Workspaces {
  const { home, env, sandbox } = options;
  const installer = createInstaller(options);
  const plainGit = options.plainFolders ? join(home, 'plain.git') : undefined;
  const host: Host = { mirrors: join(home, 'mirrors'), plainGit, env, sandbox, installer };
  return {
    async mirror(key, name) {
      const history = { objectFormat: 'sha1' };
      return openRepository(
        openMirror(host, { key, name, root: '/workspace', history, borrowed: [], excludes: [] }),
      );
    },
    local: (directory, options) => openLocal(host, directory, options?.installsAfresh),
    async sweep(olderThanMs = UNUSED_MS) {
      await sweepMirrors(host, olderThanMs);
      await installer.sweep(olderThanMs);
    },
    async forget(key) {
      await discard(host.mirrors, join(host.mirrors, folderName(key)));
      await installer.forget(key);
    },
  };
}
