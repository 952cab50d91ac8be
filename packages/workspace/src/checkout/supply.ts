import type { Change } from '@muster/events';
import { installerTree } from '../git/installer-tree.ts';
import { treeOf } from '../git/trees.ts';
import { suffices, withDependencies } from '../local/dependencies.ts';
import type { Mirror } from '../mirror.ts';
import type { CheckoutOptions } from '../repository.ts';
import type { Installation, InstallRequest, Reinstallation } from '../setup/installer.ts';

/** Where a workspace's dependencies come from. */
export interface Supply {
  install(signal: AbortSignal): Promise<Installation>;
  reinstall(change: Change, signal: AbortSignal): Promise<Reinstallation>;
}

export const NOTHING_INSTALLED: Installation = {
  layers: [],
  env: {},
  report: { status: 'none', commands: [], durationMs: 0 },
};

export function supplyFor(mirror: Mirror, options: CheckoutOptions, start: string): Supply {
  const { git, host } = mirror;
  const { commit, project, fork } = options;
  // A user's own dependencies are for their own code.
  const own = fork === undefined ? mirror.dependencies : undefined;
  const request = async (revision: string, signal: AbortSignal): Promise<InstallRequest> => ({
    repository: mirror.key,
    name: mirror.name,
    fork,
    root: mirror.root,
    project,
    tree: await installerTree(git, revision),
    signal,
  });

  return {
    async install(signal) {
      if (!options.runsCommands || (own && suffices(own, options.change)))
        return withDependencies(NOTHING_INSTALLED, own);
      const [wanted, baseline] = await Promise.all([
        request(start, signal),
        start === commit ? undefined : installerTree(git, commit),
      ]);
      return withDependencies(await host.installer.install({ ...wanted, baseline }), own);
    },
    async reinstall(change, signal) {
      const changed = await treeOf(git, change);
      const [wanted, baseline] = await Promise.all([request(changed, signal), installerTree(git, commit)]);
      return withDependencies(await host.installer.reinstall({ ...wanted, baseline }), own);
    },
  };
}
