import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { decideLocally, type Engine, readConfiguration, readerOf, userName } from '@muster/engine';
import { MusterError } from '@muster/events';
import type { Lifecycle } from '@muster/lifecycle';
import type { ProjectFiles, Visitor } from '../backend.ts';
import type { Checkout } from './checkouts.ts';
import type { Retries } from './retries.ts';

interface Machine {
  engine: Engine;
  lifecycle: Lifecycle;
  retries: Retries;
  /** The checkout that the dashboard was started in. */
  here: string;
  checkouts: Checkout[];
}

/** Whoever has the token is the person who started the dashboard, and may do all that their terminal can. */
export function localVisitor({ engine, lifecycle, retries, here, checkouts }: Machine): Visitor {
  const login = userName();
  return {
    login,
    projects: checkouts.map(({ key, name, url }) => ({ key, name, url, isAdmin: true })),
    require: async () => {},
    decide: (id, decision) =>
      decideLocally({ lifecycle, workspaces: engine.workspaces, here }, id, decision, login),
    retry: (state) => retries.start(state),
    open: ({ key }) => openCheckout(engine, checkouts.find((checkout) => checkout.key === key)?.root ?? here),
  };
}

async function openCheckout({ operator }: Engine, root: string): Promise<ProjectFiles> {
  if (!existsSync(root)) throw new MusterError(`The checkout at ${root} is no longer there.`);
  const configuration = await readConfiguration(operator, readerOf(root));
  return {
    configuration,
    folders: { repository: configuration.settings.policy.agentDirs[0], user: join(operator.home, 'agents') },
    async save({ path, text }) {
      const file = resolve(root, path);
      await mkdir(dirname(file), { recursive: true });
      await (text === undefined ? rm(file) : writeFile(file, text));
      return { path };
    },
  };
}
