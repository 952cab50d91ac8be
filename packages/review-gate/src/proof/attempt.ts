import { createReadStream } from 'node:fs';
import { digest, digestStream } from '@muster/digest';
import { type Change, type Check, formatDuration, type Project, type Trial } from '@muster/events';
import { type Repository, withoutInstalls, withoutToolInstalls, type Workspace } from '@muster/workspace';
import { projectFor, scriptOf } from './script.ts';

/** Where and how a run's commands are tried. */
export interface Bench {
  repository: Repository;
  project: Project;
  fork?: string;
  commandTimeMs: number;
  /** How long the run can now spare for repeating a slow check. */
  spareMs(): number;
  signal: AbortSignal;
}

export interface Tree {
  commit: string;
  change?: Change;
}

/** What `timeout` exits with, so that a stored trial still says that it ran out of time. */
export const TIMED_OUT = 124;

const OUTPUT = { maxTokens: 1500 };

/** Runs a command once on a clean checkout, with its own services. A failed set-up is the command's failure. */
export async function attempt(bench: Bench, tree: Tree, check: Check): Promise<Trial> {
  const { repository, fork, signal } = bench;
  const project = projectFor(bench.project, check);
  signal.throwIfAborted();
  await using workspace = await repository.checkout({ ...tree, project, fork, runsCommands: true, signal });

  const { failure, commands, otherRuntime } = await workspace.ready();
  signal.throwIfAborted();
  if (failure)
    return {
      ...trialOf(failure.exitCode || 1, digest(failure.output, OUTPUT).text),
      inSetup: true,
      otherRuntime,
    };
  // A command has no network. Set-up has just done what its installs would, and that outcome stands for theirs.
  const offline = (command: string): string =>
    withoutToolInstalls(commands.length > 0 ? withoutInstalls(command) : command);
  return { ...(await run(bench, workspace, scriptOf(check, project, offline))), otherRuntime };
}

async function run({ commandTimeMs, signal }: Bench, workspace: Workspace, command: string): Promise<Trial> {
  // As in CI, a step of several lines fails at the first that does.
  const result = await workspace.run({ script: `set -e\n${command}`, timeoutMs: commandTimeMs, signal });
  const { text } = await digestStream(createReadStream(result.outputFile), OUTPUT);
  if (result.timedOut)
    return trialOf(TIMED_OUT, `${text}\nStopped after ${formatDuration(commandTimeMs)}.`.trim());
  return trialOf(result.exitCode, text);
}

function trialOf(exitCode: number, output: string): Trial {
  return { runs: 1, failures: exitCode === 0 ? 0 : 1, exitCode, output };
}
