import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fold, type RunTree } from '@muster/events';
import type { Role } from '@muster/github-app';
import { removeFolder } from '@muster/sandbox';
import { openStore } from '@muster/store';
import { afterAll, type TestContext } from 'vitest';
import type { Incoming } from '../github/api/route.ts';
import { startGitHub } from '../github/index.ts';
import type { Listener } from '../github/listen.ts';
import { type Script, startScriptedModel } from '../models/scripted-model.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { kindOf } from './kinds.ts';
import { type ServerProcess, spawnServer } from './server-process.ts';
import { type Forward, openTap } from './tap.ts';

/** Long, because a busy machine must slow these tests and not fail them. */
const PATIENCE_MS = 15 * 60_000;

export interface Passing {
  server: ServerProcess;
  /** Such as `POST /check-runs`, `model: planner` or `webhook: issue_comment.edited`. */
  kind: string;
  forward: Forward;
}

export interface ClusterOptions {
  database: 'SQLite' | 'PostgreSQL';
  script: Script;
  /** The operator's muster.yml. */
  operator?: string;
  seed?: number;
}

export type Cluster = Awaited<ReturnType<typeof openCluster>>;
export type Repository = ReturnType<Awaited<ReturnType<typeof startGitHub>>['createRepository']>;
export type Thread = Pick<ReturnType<Repository['openIssue']>, 'botComment' | 'botComments'>;

/** One server for each file of tests. */
let postgres: Promise<Postgres> | undefined;
afterAll(async () => (await postgres)?.stop());

async function createDatabase() {
  return (await (postgres ??= startPostgres())).createDatabase();
}

/** Real servers, with a tap on all that passes between each of them and GitHub or the model. */
export async function openCluster({ onTestFinished, onTestFailed }: TestContext, options: ClusterOptions) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-cluster-'));
  const databaseUrl = options.database === 'PostgreSQL' ? await createDatabase() : undefined;
  const github = await startGitHub({ seed: options.seed });
  const model = await startScriptedModel(options.script);
  const store = await openStore({ home: join(folder, 'home'), databaseUrl });
  const servers: ServerProcess[] = [];
  const taps: Listener[] = [];
  const tapErrors: unknown[] = [];
  const closing = new AbortController();
  let intercept = ({ forward }: Passing) => forward();

  async function tap(target: () => string | undefined, owner: () => ServerProcess | undefined) {
    const handle = async (request: Incoming, forward: Forward) => {
      const server = owner();
      return server && intercept({ server, kind: kindOf(request), forward });
    };
    const opened = await openTap(target, handle, (error) => tapErrors.push(error));
    taps.push(opened);
    return opened.url;
  }

  const web = () => servers.findLast(({ isUp, url }) => isUp && url);
  github.deliverTo(`${await tap(() => web()?.url, web)}/api/github/webhooks`);

  onTestFailed(() => {
    const complaints = servers.flatMap(({ log }) => log).filter((line) => !/"level":[34]0/.test(line));
    console.error(
      complaints
        .slice(-20)
        .map((line) => line.slice(0, 600))
        .join('\n'),
    );
  });
  onTestFinished(async () => {
    closing.abort();
    await Promise.all(servers.map((server) => server.kill()));
    await Promise.all([
      model.close(),
      github.close(),
      store.close(),
      ...taps.map((each) => each.close()),
    ]).finally(() => removeFolder(folder));
    if (tapErrors.length > 0) throw tapErrors[0];
  });

  const until = <Value>(read: () => Value) =>
    github.until(
      () => {
        closing.signal.throwIfAborted();
        return read();
      },
      { timeoutMs: PATIENCE_MS },
    );

  async function tree(id: string): Promise<RunTree> {
    const state = fold(await store.runs.events(id));
    return { state, children: await Promise.all(state.children.map(({ childId }) => tree(childId))) };
  }

  return {
    github,
    model,
    store,
    servers,
    closing: closing.signal,
    until,
    tree,
    trees: async () => Promise.all((await store.runs.list({ parent: null })).map(({ id }) => tree(id))),
    said: (thread: Thread, text: string) => until(() => thread.botComment(text)),
    intercept: (interceptor: typeof intercept) => void (intercept = interceptor),

    /** On PostgreSQL each server is a new machine, with nothing on its disk. */
    async start(role?: Role) {
      const home = join(folder, databaseUrl ? `home-${crypto.randomUUID()}` : 'home');
      mkdirSync(home, { recursive: true });
      writeFileSync(join(home, 'muster.yml'), options.operator ?? '');
      const githubUrl = await tap(
        () => github.url,
        () => server,
      );
      const modelUrl = await tap(
        () => model.env.ANTHROPIC_BASE_URL,
        () => server,
      );
      closing.signal.throwIfAborted();
      const addresses = {
        GHE_HOST: new URL(githubUrl).host,
        ANTHROPIC_BASE_URL: modelUrl,
        DATABASE_URL: databaseUrl,
      };
      const server: ServerProcess = spawnServer(home, { ...github.env, ...model.env, ...addresses }, role);
      servers.push(server);
      await server.ready;
      return server;
    },

    /** Waits until no job that could still write to GitHub is left. */
    idle: () =>
      until(async () => {
        const reply = await fetch(`${web()?.url}/metrics`).catch(() => undefined);
        return (
          reply?.ok &&
          !/^muster_jobs\{kind="(inbox|run|stop|publish|reply|decide)"\} [1-9]/m.test(await reply.text())
        );
      }),
  };
}
