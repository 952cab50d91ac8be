import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { RunSpec } from '@muster/events';
import { openStore } from '@muster/store';
import type { StoreOptions } from '@muster/store';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { skipPostgres, startPostgres } from './postgres.ts';
import type { Postgres } from './postgres.ts';

export type Place = Awaited<ReturnType<typeof temporaryPlace>>;

/** An empty database, removed when the test ends along with whatever was opened on it. */
export async function temporaryPlace(databaseUrl?: string) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const home = join(folder, 'home');
  const logged: string[] = [];

  return {
    home,
    databaseUrl,
    logged,

    async open(options: Partial<StoreOptions> = {}) {
      const store = await openStore({
        home,
        databaseUrl,
        log: (message) => logged.push(message),
        ...options,
      });
      onTestFinished(() => store.close());
      return store;
    },

    /** Runs `script` in a real second process, with `store` open. */
    spawn(script: string, options: Partial<StoreOptions> = {}) {
      const source = `
        import { openStore } from '@muster/store';
        const store = await openStore(${JSON.stringify({ home, databaseUrl, ...options })});
        ${script}`;
      const child = spawn(process.execPath, ['--input-type=module', '--eval', source], {
        cwd: import.meta.dirname,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const exited = once(child, 'exit');
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      async function kill() {
        child.kill('SIGKILL');
        await exited;
      }
      onTestFinished(kill);
      return { kill, nextLine: async () => String((await lines.next()).value) };
    },
  };
}

export function onPostgres(tests: (newPlace: () => Promise<Place>) => void): void {
  describe.skipIf(skipPostgres)('on PostgreSQL', () => {
    let postgres: Postgres | undefined;
    beforeAll(async () => void (postgres = await startPostgres()));
    afterAll(() => postgres?.stop());
    tests(async () => temporaryPlace(await postgres!.createDatabase()));
  });
}

export function onBothDatabases(tests: (newPlace: () => Promise<Place>) => void): void {
  describe('on SQLite', () => {
    tests(() => temporaryPlace());
  });
  onPostgres(tests);
}

export function storedSpec(id: string, changes: Partial<RunSpec> = {}): RunSpec {
  return {
    id,
    role: 'agent',
    agent: {
      name: 'debugger',
      displayName: 'Debugger',
      aliases: [],
      description: 'Finds causes.',
      prompt: 'Find the cause.',
      path: 'agents/debugger.md',
      scope: 'built-in',
      tools: [],
      rules: [],
      models: [],
      callableByPeople: true,
      callableByAgents: true,
    },
    task: 'Why is this failing?',
    requestedBy: 'maintainer',
    thread: 'shop#1',
    source: { repository: 'shop', commit: 'a1b2c3d' },
    branch: `muster/debugger/${id}`,
    ancestors: [],
    model: {
      model: 'openai/test',
      modelChosenBy: 'default',
      thinking: 'off',
      thinkingChosenBy: 'default',
      notes: [],
    },
    ceiling: 100,
    timeMs: 1000,
    policy: {
      cost: 100,
      maxCost: 100,
      teamCost: 100,
      repositoryDayCost: 100,
      installationMonthCost: 100,
      timeMs: 1000,
      maxTimeMs: 1000,
      commandTimeMs: 1000,
      maxSteps: 10,
      parallel: 1,
      retentionMs: 1000,
      review: false,
      rules: [],
      agentDirs: [],
      project: { build: [], verify: [], env: {}, services: [] },
    },
    origin: null,
    ...changes,
  };
}
