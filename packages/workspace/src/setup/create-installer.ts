import { join } from 'node:path';
import { messageOf, MusterError, type Project } from '@muster/events';
import { passRecord } from '@muster/sandbox';
import { cached, type Entry, forgetRepository, type Outcome, sweepCache } from './cache.ts';
import { registriesFor } from './credentials.ts';
import { offlineEnvironment } from './environment.ts';
import type { Installer, InstallerOptions, InstallRequest, Reinstallation, Tree } from './installer.ts';
import type { Mode } from './managers/manager.ts';
import { fingerprint, type Plan, planSetup } from './plan.ts';
import type { Job } from './run-install.ts';
import { knownService, serviceEnvironment, unknownService } from './services.ts';
import { createToolchainFinder, type Toolchain } from './toolchain.ts';

interface Prepared {
  plan: Plan;
  /** Absent when there is nothing to install. */
  entry?: Entry;
  otherRuntime?: string;
}

export function createInstaller(options: InstallerOptions): Installer {
  const root = join(options.home, 'setup');
  const finder = createToolchainFinder(options.sandbox, options.env);

  const recordOf = (plan: Plan, project: Project): ReturnType<typeof passRecord> =>
    passRecord(options.home, options.env, [plan.requirements, Boolean(project.setup)]);

  async function chooseToolchain(plan: Plan, project: Project): Promise<Toolchain> {
    const toolchain = await finder.choose(plan.requirements);
    if (!project.setup) return toolchain;
    // A project's own set-up may fetch a package manager itself, so only the versions that it names are owed.
    const { problem } = await finder.choose(plan.requirements.filter(({ version }) => version));
    return { ...toolchain, problem };
  }

  async function prepare(
    request: InstallRequest,
    mode: Mode,
    restriction?: Job['restriction'],
  ): Promise<Prepared> {
    const { tree, project, repository, signal } = request;
    const plan = await planSetup(tree, project, mode);
    const namesVersion = plan.requirements.some(({ version, inCi }) => version ?? inCi);
    if (plan.commands.length + plan.bootstrap.length === 0 && !namesVersion) return { plan };

    const toolchain = await chooseToolchain(plan, project);
    if (toolchain.problem) {
      // A version manager can lose a version with no change to the PATH's folders.
      recordOf(plan, project).save(false);
      throw new MusterError(toolchain.problem);
    }
    const inputs = {
      scope: [request.fork, registriesFor(options.registries ?? [], request).map(({ url }) => url)],
      host: [process.platform, process.arch, request.root, toolchain.versions],
      steps: [mode, plan.bootstrap, plan.commands, project.env],
      manifests: fingerprint(tree, plan.manifests),
      source: plan.readsSource && ((restriction && request.baseline) ?? tree).id,
      first: restriction?.first?.folder,
    };
    const make = async (folder: string): Promise<Outcome> =>
      (await import('./run-install.ts')).runInstall(
        options,
        { request, plan, toolchain, restriction },
        folder,
      );
    const entry = await cached(root, { repository, inputs, signal, make });
    return { plan, entry, otherRuntime: toolchain.otherRuntime };
  }

  async function prepareAfter(request: InstallRequest, baseline: Tree, mode: Mode): Promise<Prepared> {
    const first = await prepare({ ...request, tree: baseline }, 'ordinary');
    const { manifests } = await planSetup(request.tree, request.project, mode);
    const isUnchanged = fingerprint(request.tree, manifests) === fingerprint(baseline, first.plan.manifests);
    // An update with nothing changed is how an agent mends a lockfile that was already out of date.
    const mends = mode === 'update' && first.entry?.failure;
    return isUnchanged && !mends ? first : prepare(request, mode, { first: first.entry });
  }

  return {
    install(request) {
      const { baseline } = request;
      return report(request, () =>
        baseline ? prepareAfter(request, baseline, 'restricted') : prepare(request, 'ordinary'),
      );
    },
    reinstall: (request) =>
      report(request, async () => {
        // A lockfile that still fits is left alone, since another version of its manager would reword it.
        const frozen = await prepareAfter(request, request.baseline, 'restricted');
        return frozen.entry?.failure ? prepareAfter(request, request.baseline, 'update') : frozen;
      }),
    async missingToolchain(tree, project) {
      for (const service of project.services.filter(({ command }) => command === undefined)) {
        const known = knownService(service);
        if (!known) return unknownService(service);
        if (await finder.ask(known.locate)) continue;
        return `This project needs ${known.title}, but Muster's host has none. Install its server there and restart Muster.`;
      }
      const plan = await planSetup(tree, project, 'ordinary');
      const record = recordOf(plan, project);
      if (record.stands) return undefined;
      const { problem } = await chooseToolchain(plan, project);
      record.save(!problem);
      return problem;
    },
    sweep: (olderThanMs) => sweepCache(root, olderThanMs),
    forget: (repository) => forgetRepository(root, repository),
  };
}

async function report(
  { project, signal }: InstallRequest,
  prepare: () => Promise<Prepared>,
): Promise<Reinstallation> {
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const empty = { layers: [], lockfiles: [], env: serviceEnvironment(project) };
  try {
    signal.throwIfAborted();
    const { plan, entry, otherRuntime } = await prepare();
    const facts = { commands: plan.commands, durationMs: elapsed(), ...(otherRuntime && { otherRuntime }) };
    if (!entry) return { ...empty, report: { status: 'none', ...facts } };
    if (entry.failure) return { ...empty, report: { status: 'failed', ...facts, failure: entry.failure } };

    const status = entry.isNew ? 'installed' : 'cached';
    return {
      report: { status: plan.commands.length > 0 ? status : 'none', ...facts },
      layers: entry.layers.map((layer) => ({ ...layer, source: join(entry.folder, 'checkout', layer.path) })),
      home: join(entry.folder, 'home'),
      env: { ...empty.env, ...offlineEnvironment(plan) },
      lockfiles: entry.lockfiles.map(({ path, content }) => ({
        path,
        content: Buffer.from(content, 'base64'),
      })),
    };
  } catch (error) {
    signal.throwIfAborted();
    const failure = { command: 'set-up', exitCode: 1, output: messageOf(error) };
    return { ...empty, report: { status: 'failed', commands: [], durationMs: elapsed(), failure } };
  }
}
