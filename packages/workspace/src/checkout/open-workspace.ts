import { type Change, CheckoutFailed, messageOf, MusterError, untilAborted } from '@muster/events';
import { openFiles } from '../files/files.ts';
import type { Git } from '../git/git.ts';
import { installerTree } from '../git/installer-tree.ts';
import { submodulesIn } from '../git/listing.ts';
import { treeOf } from '../git/trees.ts';
import { type RawPath, toRaw } from '../raw-path.ts';
import type { CheckoutOptions } from '../repository.ts';
import { isManifest } from '../setup/index.ts';
import type { Workspace } from '../workspace.ts';
import { Lifetime } from './lifetime.ts';
import { mergeInto } from './merge-into.ts';
import { prepare, prepareAgain } from './preparation.ts';
import { Runtime, type Site } from './runtime.ts';
import type { Supply } from './supply.ts';
import { Tracker } from './tracker.ts';

interface Checkout {
  options: CheckoutOptions;
  /** The tree that the index holds. */
  start: string;
  /** Holds that tree. */
  mirror: Git;
  /** Writes the files, where they are not there already. */
  fill?: () => Promise<void>;
  site: Site;
  supply: Supply;
  /** True for a user's own folder, which may differ from the index at the start and change at any time. */
  shared?: boolean;
  release: () => Promise<void>;
}

/** It can be handed out at once: whatever needs its files, or its dependencies, waits for them. */
export function openWorkspace(checkout: Checkout): Workspace {
  const { options, start, mirror, fill, site, supply, shared, release } = checkout;
  const { folder } = site.workTree;
  const lifetime = new Lifetime();
  const runtime = new Runtime(site);
  const tracker = new Tracker(site.workTree, mirror, options.commit, start);
  const preparation = { options, folder, supply, runtime, tracker };
  const orClosing = (signal?: AbortSignal): AbortSignal =>
    AbortSignal.any([lifetime.signal, ...(signal ? [signal] : [])]);
  let submodules: Promise<RawPath[]> | undefined;
  let closed: Promise<void> | undefined;
  let hasBegun = false;
  let installedFor = '';

  const filled = lifetime
    .hold(async () => fill?.())
    .catch((error: unknown) => {
      options.signal.throwIfAborted();
      throw checkoutFailure(messageOf(error));
    });
  let ready = lifetime.hold(async () => {
    await filled;
    if (shared) {
      tracker.expectWrites();
      await tracker.disown({ changed: [], untracked: [] });
    }
    return prepare(preparation, orClosing(options.signal));
  });
  void Promise.allSettled([ready]).then(() => (hasBegun = true));

  async function settled(): Promise<void> {
    await Promise.allSettled([ready]);
    await filled;
    lifetime.signal.throwIfAborted();
  }

  /** Empty while the change holds no manifest. A change that is too large to save is left for the agent to mend. */
  async function changedManifests(): Promise<string> {
    try {
      const { files } = await lifetime.hold(() => tracker.snapshot());
      const paths = files.map(({ path }) => path).filter(isManifest);
      return paths.map((path) => `${path} ${tracker.digestOf(toRaw(path))}`).join('\n');
    } catch (error) {
      if (error instanceof MusterError) return installedFor;
      throw error;
    }
  }

  async function absorb(change: Change, since?: Change): Promise<{ conflicts: string[] }> {
    const [from, to] = await Promise.all([
      since ? treeOf(mirror, since) : change.base,
      treeOf(mirror, change),
    ]);
    const result = await mergeInto(site.workTree, { from, to, onConflict: 'mark' });
    for (const { path } of [...change.files, ...(since?.files ?? [])]) tracker.wrote(toRaw(path));
    return result;
  }

  function close(): Promise<void> {
    return (closed ??= lifetime
      .end()
      .then(() => runtime.close())
      .then(release));
  }

  return {
    get root() {
      return runtime.view.roots[0] ?? site.root;
    },
    files: openFiles({
      view: () => runtime.view,
      filled,
      settled,
      ignored: async () => (await lifetime.hold(() => tracker.scan())).ignored,
      submodules: async () =>
        folder.stat('.gitmodules') ? (submodules ??= submodulesIn(mirror, start)) : [],
      committed: async () => (await installerTree(mirror, start)).files,
      wrote: (path, existed) => (existed ? tracker.rewrote(path) : tracker.wrote(path)),
      scratch: site.directory,
    }),
    ready: () => ready,
    async run(command) {
      await untilAborted(ready, command.signal);
      const signal = orClosing(command.signal);
      return lifetime.hold(() => tracker.whileWriting(() => runtime.run({ ...command, signal })));
    },
    async isStale() {
      if (!options.runsCommands || (!hasBegun && !options.change)) return false;
      await settled();
      return (await changedManifests()) !== installedFor;
    },
    async reinstall(signal) {
      const previous = ready;
      await untilAborted(previous, signal);
      const again = lifetime.hold(() => prepareAgain(preparation, orClosing(signal)));
      ready = again.catch(() => previous);
      const report = await again;
      installedFor = await changedManifests();
      return report;
    },
    async snapshot() {
      // Every write waits for set-up, so until then there is only the change that the workspace began with.
      if (!hasBegun) return lifetime.hold(() => tracker.initial());
      await settled();
      return lifetime.hold(() => tracker.snapshot());
    },
    async absorb(change, since) {
      await settled();
      return lifetime.hold(() => absorb(change, since));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

/** Git has a line for each file, and the first few stand for them all. */
function checkoutFailure(said: string): CheckoutFailed {
  const cause = said.split('\n', 3).join(' ');
  const advice = /cannot read object|unable to read/.test(cause)
    ? ' A partial clone has to hold every file of its commit: run `git sparse-checkout disable`, or clone it without --filter.'
    : '';
  return new CheckoutFailed(`The checkout failed: ${cause}.${advice}`);
}
