import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { openMuster, type RunOptions } from '@muster/engine';
import type { RunEvent } from '@muster/events';
import { removeFolder } from '@muster/sandbox';
import { onTestFinished } from 'vitest';
import { type Script, type ScriptedProvider, startScriptedModel } from '../models/scripted-model.ts';
import { isReview } from '../support/scripts.ts';
import { BROKEN_SHOP, writeFiles } from '../support/shop.ts';

export const MAIN = join(import.meta.dirname, '../../apps/cli/src/main.ts');

export interface ProjectOptions {
  /** Added to the broken shop, and committed. */
  files?: Record<string, string>;
  /** The operator's muster.yml. */
  operator?: string;
  provider?: ScriptedProvider;
}

/** A person's checkout of the broken shop, with a scripted model and a home for Muster, all gone when the test ends. */
export async function openProject(script: Script, { files, operator, provider }: ProjectOptions = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-local-')));
  const [directory, home] = [join(folder, 'shop'), join(folder, 'home')];
  const model = await startScriptedModel(script, provider);
  onTestFinished(() => removeFolder(folder).finally(() => model.close()));

  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: directory, encoding: 'utf8' }).trim();
  writeFiles(directory, { ...BROKEN_SHOP, ...files });
  if (operator) writeFiles(home, { 'muster.yml': operator });
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Open the shop');

  const { PATH, HOME, NODE_COMPILE_CACHE } = process.env;
  const env = { PATH, HOME, NODE_COMPILE_CACHE, MUSTER_HOME: home, ...model.env };

  function start(args: string[], input = '') {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: directory, env });
    child.stdin.end(input);
    const finished = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
      ([stdout, stderr, [exitCode]]) => ({ stdout, stderr, exitCode }),
    );
    return Object.assign(finished, { child });
  }

  return {
    directory,
    home,
    env,
    model,
    git,
    agentRequests: () => model.requests.filter((request) => !isReview(request)),
    file: (path: string) => readFileSync(join(directory, path), 'utf8'),
    write: (written: Record<string, string>) => writeFiles(directory, written),
    /** The real command line, in a process of its own. */
    cli: start,

    /** One run through the library, which is quicker to start. */
    async run(options: Partial<RunOptions> = {}) {
      const muster = await openMuster({ directory, env });
      const events: RunEvent[] = [];
      const onEvent = (event: RunEvent) => {
        events.push(event);
        options.onEvent?.(event);
      };
      const tree = await muster
        .run({ agent: 'debugger', task: 'Fix it.', review: false, ...options, onEvent })
        .finally(() => muster.close());
      return { tree, events, state: tree.state, result: tree.state.result! };
    },
  };
}

export function eventsIn(stdout: string) {
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
