import { existsSync } from 'node:fs';
import { mkdir, rename, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  authorityOf,
  copyOnce,
  destinationOf,
  type EgressProxy,
  makeWayFor,
  openEgressProxy,
  removeFolder,
} from '@muster/sandbox';
import type { Entry, Outcome } from './cache.ts';
import { changedLockfiles, keepAdditions, writeInputs } from './checkout.ts';
import { credentialOf, registriesFor } from './credentials.ts';
import { CA_BUNDLE, CHOSEN_PROGRAMS, installEnvironment } from './environment.ts';
import { type HostRegistries, readHostRegistries } from './host-registries.ts';
import type { InstallerOptions, InstallRequest } from './installer.ts';
import { MANAGERS } from './managers/table.ts';
import type { Plan } from './plan.ts';
import { runSteps } from './steps.ts';
import type { Toolchain } from './toolchain.ts';

const DOWNLOAD_CACHES = ['.npm', '.cache/pip', '.cache/uv', '.cache/pypoetry', '.cache/yarn', CA_BUNDLE];
const SHOWN_PROBLEMS = 5;

export interface Job {
  request: InstallRequest;
  plan: Plan;
  toolchain: Toolchain;
  /** Set when the manifests are an agent's: what the baseline's install, if it had one, left and used. */
  restriction?: { first?: Entry };
}

/** Installs into `checkout/` and `home/` under an empty folder. */
export async function runInstall(options: InstallerOptions, job: Job, folder: string): Promise<Outcome> {
  const { request, plan, toolchain, restriction } = job;
  const [directory, scratch] = [join(folder, 'checkout'), join(folder, 'scratch')];
  const home = join(scratch, 'home');
  const ecosystems = (request.project.setup ? MANAGERS : plan.managers).map(({ ecosystem }) => ecosystem);
  const [registries, inputs] = await Promise.all([
    readHostRegistries(options.env, ecosystems),
    writeInputs(directory, plan, request.tree, restriction && request.baseline),
  ]);

  await using proxy = await openProxy(options, job, registries);
  await mkdir(scratch);
  const bundle = [...registries.trusted, proxy.certificate ?? ''].join('\n');
  await prepareHome(home, job, { ...registries.files, [CA_BUNDLE]: bundle });
  const own = {
    ...(toolchain.nodeHeaders && { npm_config_nodedir: toolchain.nodeHeaders }),
    ...request.project.env,
  };
  const env = installEnvironment(plan, own, Boolean(restriction));
  const enclosure = { directory, root: request.root, scratch, layers: [], readOnly: [], env };
  const session = await options.sandbox.open({ ...enclosure, proxySocket: proxy.socket });
  const steps = [...plan.bootstrap, ...plan.commands];
  // Nothing of the install's may still be running while its files are sorted.
  const failure = await runSteps(session, steps, request.signal).finally(() => session.close());

  const hosts = [...proxy.hosts].toSorted();
  if (failure) {
    await Promise.all([directory, scratch].map(removeFolder));
    const output = [
      failure.output,
      ...[...proxy.problems].slice(0, SHOWN_PROBLEMS).map((problem) => `Proxy: ${problem}`),
    ].join('\n');
    return { hosts, layers: [], lockfiles: [], failure: { ...failure, output } };
  }

  for (const path of DOWNLOAD_CACHES) {
    if (await makeWayFor(home, path)) await removeFolder(join(home, path));
  }
  await rename(home, join(folder, 'home'));
  await removeFolder(scratch);
  const lockfiles = await changedLockfiles(directory, plan, request.tree);
  return { hosts, lockfiles, layers: await keepAdditions(directory, plan, inputs) };
}

function openProxy(
  options: InstallerOptions,
  { request, restriction }: Job,
  host: HostRegistries,
): Promise<EgressProxy> {
  const granted = registriesFor(options.registries ?? [], request);
  const named = [...host.urls, ...granted.map(({ url }) => url)].map((url) =>
    authorityOf(destinationOf(new URL(url))),
  );
  return openEgressProxy({
    privateHosts: [...(options.privateHosts ?? []), ...named],
    onlyHosts: restriction && [...(restriction.first?.hosts ?? []), ...named],
    credentials: granted.map((registry) => credentialOf(registry, options.env)),
    trusted: host.trusted,
  });
}

async function prepareHome(
  home: string,
  { toolchain, restriction }: Job,
  files: Record<string, string>,
): Promise<void> {
  // The first install's home holds what only its scripts could fetch, such as a test browser.
  const first = restriction?.first;
  if (first && !first.failure) await copyOnce(join(first.folder, 'home'), home);
  await mkdir(home, { recursive: true });

  for (const [path, content] of Object.entries(files)) {
    if (!(await makeWayFor(home, path))) continue;
    await removeFolder(join(home, path));
    await writeFile(join(home, path), content);
  }
  if (!(await makeWayFor(home, CHOSEN_PROGRAMS))) return;
  const links = join(home, CHOSEN_PROGRAMS);
  await removeFolder(links);
  await mkdir(links);
  for (const program of toolchain.programs.filter((path) => existsSync(path))) {
    await symlink(program, join(links, basename(program)));
  }
}
