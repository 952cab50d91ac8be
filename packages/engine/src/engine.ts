import { guardSecrets } from '@muster/events';
import { createLifecycle, type Host, type Lifecycle } from '@muster/lifecycle';
import { createModels, type Models } from '@muster/models';
import type { Program, Tool } from '@muster/runner';
import { type Log, openStore, type Store } from '@muster/store';
import { openWorkspaces, type Workspaces } from '@muster/workspace';
import { chooseSandbox, type ConfirmCommand } from './choose-sandbox.ts';
import type { Operator } from './configuration.ts';

const SECRET_NAME = /KEY|SECRET|TOKEN|PASSWORD|DATABASE_URL/i;
/** A shorter value, such as a placeholder key, would match ordinary words. */
const SHORTEST_SECRET = 16;

/** What a library user's own code adds. It may grow while the engine is open. */
export interface Additions {
  tools: Map<string, Tool>;
  programs: Map<string, Program>;
}

export interface EngineOptions {
  operator: Operator;
  /** A server keeps its jobs in the store, and may share a database with others. */
  server?: boolean;
  /** Where there is no sandbox, commands run only if this agrees to each. */
  confirmCommand?: ConfirmCommand;
  /** A PostgreSQL URL, to share runs and their jobs with other processes. */
  queueUrl?: string;
  /** A folder that is in no git repository can be worked on too. */
  plainFolders?: boolean;
  additions?: Additions;
  log?: Log;
}

/** The parts that every host shares, wired from the operator's settings. Disposing of it closes the store. */
export interface Engine extends AsyncDisposable {
  operator: Operator;
  store: Store;
  models: Models;
  workspaces: Workspaces;
  secrets: string[];
  shellProblem(): Promise<string | undefined>;
  lifecycle(host: Host): Lifecycle;
}

export async function openEngine({
  operator,
  server,
  confirmCommand,
  queueUrl,
  plainFolders,
  additions,
  log,
}: EngineOptions): Promise<Engine> {
  const { home, env, settings } = operator;
  const { sandbox, confinedSandbox, shellProblem, likelyShellProblem } = chooseSandbox(
    operator,
    confirmCommand,
  );
  // A project's own DATABASE_URL is often set in the shell where the CLI runs, so only a server heeds it.
  const databaseUrl = server ? env.DATABASE_URL : queueUrl;
  const store = await openStore({ home, server: server || queueUrl !== undefined, log, databaseUrl });
  const { tiers, prices, fallbacks, images, providers } = settings;
  const models = createModels({ env, tiers, prices, fallbacks, images, providers });
  const workspaces = openWorkspaces({
    home,
    env,
    sandbox,
    plainFolders,
    privateHosts: settings.private_hosts,
    registries: settings.registries?.map(({ token_env, ...registry }) => ({
      ...registry,
      tokenEnv: token_env,
    })),
  });
  const secrets = secretsOf(operator);
  guardSecrets(secrets);
  const web = { searxngUrl: settings.web?.searxng_url, privateHosts: settings.web?.private_hosts ?? [] };
  const toolSettings = {
    env,
    home,
    web,
    privateHosts: settings.private_hosts ?? [],
    mcpServers: settings.mcp_servers,
    added: additions?.tools,
  };
  return {
    operator,
    store,
    models,
    workspaces,
    secrets,
    shellProblem,
    lifecycle: (host) =>
      createLifecycle({
        store,
        models,
        host,
        sandbox,
        confinedSandbox,
        programs: additions?.programs,
        toolSettings,
        secrets,
        shellProblem: likelyShellProblem,
      }),
    [Symbol.asyncDispose]: () => store.close(),
  };
}

export function secretsOf({ env, settings }: Operator): string[] {
  const named = [
    ...Object.values(settings.providers ?? {}).map((provider) => provider.api_key_env),
    ...(settings.registries ?? []).map((registry) => registry.token_env),
    ...Object.values(settings.mcp_servers ?? {}).flatMap((server) =>
      'url' in server ? [server.token_env] : [],
    ),
  ];
  return Object.entries(env).flatMap(([name, value = '']) => {
    const isSecret = named.includes(name) || (SECRET_NAME.test(name) && !name.endsWith('_PATH'));
    return isSecret && value.length >= SHORTEST_SECRET ? [value] : [];
  });
}
