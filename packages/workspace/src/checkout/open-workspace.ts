import { MusterError, type SetupReport } from '@muster/events';
import { openFiles } from '../files/files.ts';
import { listTree, submoduleMode, treeOf } from '../git/trees.ts';
import { type RawPath, toRaw } from '../raw-path.ts';
import type { CheckoutOptions } from '../repository.ts';
import { type Installation, startProject } from '../setup/index.ts';
import type { Workspace } from '../workspace.ts';
import { mergeInto } from './merge-into.ts';
import { Runtime, type Site } from './runtime.ts';
import type { Supply } from './supply.ts';
import { Tracker } from './tracker.ts';

export interface Checkout {
  options: CheckoutOptions;
  /** The tree that the index holds. */
  start: string;
  site: Site;
  supply: Supply;
  /** True for a user's own folder, which may differ from the index at the start and change at any time. */
  shared?: boolean;
  release(): Promise<void>;
}

export function openWorkspace({ options, start, site, supply, shared, release }: Checkout): Workspace {
  const { commit, project, runsCommands } = options;
  const { workTree } = site;
  const runtime = new Runtime(site);
  const tracker = new Tracker(workTree, commit, start);
  const closing = new AbortController();
  const busy = new Set<Promise<unknown>>();
  let closed: Promise<void> | undefined;
  let submodules: Promise<RawPath[]> | undefined;

  /** Closing waits for these, so nothing can write to a folder that the next run has been given. */
  async function whileOpen<Result>(action: () => Promise<Result>): Promise<Result> {
    closing.signal.throwIfAborted();
    const running = action();
    busy.add(running);
    return running.finally(() => busy.delete(running));
  }

  async function begin(installation: Installation, signal: AbortSignal): Promise<SetupReport> {
    const session = await runtime.open(installation, project);
    const hasWork = project.build.length + project.services.length > 0;
    if (!hasWork || installation.report.failure) return installation.report;
    const before = await tracker.scan();
    if (project.services.length > 0) tracker.expectWrites();
    try {
      const failure = await tracker.whileWriting(() => startProject(session, project, signal));
      return failure ? { ...installation.report, status: 'failed', failure } : installation.report;
    } finally {
      await tracker.disown(before);
    }
  }

  let ready = whileOpen(async () => {
    if (shared) {
      tracker.expectWrites();
      await tracker.disown({ changed: [], untracked: [] });
    }
    const signal = AbortSignal.any([options.signal, closing.signal]);
    const installation = await supply.install(signal);
    if (runsCommands) return begin(installation, signal);
    runtime.show(installation.layers);
    return installation.report;
  });
  let isSettled = false;
  const firstSettled = Promise.allSettled([ready]).then(() => void (isSettled = true));
  const settled = async (): Promise<void> => {
    await Promise.allSettled([firstSettled, ready]);
    closing.signal.throwIfAborted();
  };

  return {
    get root() {
      return runtime.view.roots[0] ?? site.root;
    },
    files: openFiles({
      view: () => runtime.view,
      settled,
      ignored: async () => (await whileOpen(() => tracker.scan())).ignored,
      submodules: () => (submodules ??= submodulesOf(site, start)),
      wrote: (path) => tracker.wrote(path),
      scratch: site.directory,
    }),
    ready: () => ready,
    async run(command) {
      await unlessAborted(ready, command.signal);
      return whileOpen(() => tracker.whileWriting(() => runtime.run(command)));
    },
    async reinstall(given) {
      await unlessAborted(ready, given);
      const signal = AbortSignal.any([given, closing.signal]);
      const installation = await whileOpen(async () => supply.reinstall(await tracker.snapshot(), signal));
      // The dependencies that were there are more use than none.
      if (installation.report.failure) return installation.report;
      const restarted = whileOpen(async () => {
        for (const { path, content } of installation.lockfiles) {
          workTree.folder.put(toRaw(path), { content, executable: false });
          tracker.wrote(toRaw(path));
        }
        return begin(installation, signal);
      });
      ready = restarted.catch(() => installation.report);
      return restarted;
    },
    // Every write waits for set-up, so until then there is only the change that the workspace began with.
    snapshot: () =>
      whileOpen(() => (isSettled ? settled().then(() => tracker.snapshot()) : tracker.initial())),
    async absorb(change, since) {
      await settled();
      return whileOpen(async () => {
        const [from, to] = await Promise.all([
          since ? treeOf(workTree.git, since) : change.base,
          treeOf(workTree.git, change),
        ]);
        const result = await mergeInto(workTree, { from, to, onConflict: 'mark' });
        for (const { path } of [...change.files, ...(since?.files ?? [])]) tracker.wrote(toRaw(path));
        return result;
      });
    },
    close() {
      closed ??= (async () => {
        closing.abort(new MusterError('The workspace has been closed.'));
        await runtime.close();
        await Promise.allSettled(busy);
        // Set-up may have opened a session in the meantime.
        await runtime.close();
        await release();
      })();
      return closed;
    },
  };
}

async function submodulesOf({ workTree }: Site, tree: string): Promise<RawPath[]> {
  if (!workTree.folder.stat('.gitmodules')) return [];
  const entries = await listTree(workTree.git, tree);
  return entries.filter(({ mode }) => mode === submoduleMode).map(({ path }) => path);
}

async function unlessAborted(waiting: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal?.reason);
  signal?.addEventListener('abort', abort);
  await Promise.race([waiting, aborted.promise]).finally(() => signal?.removeEventListener('abort', abort));
}
