import { posix } from 'node:path';
import { type Check, type CiStep, clip, redactSecrets } from '@muster/events';
import { hasInstall } from '@muster/workspace';
import type { JobLog, LogStep } from './log-steps.ts';
import { pipWantsOf } from './pip-wants.ts';
import type { DeclaredStep } from './workflows.ts';

const LONGEST_SCRIPT_SHOWN = 1000;
const MOST_BUILDS = 4;
const BUILDS = /\b(?:build|compile|generate|codegen|migrate|tsc|make|cmake|configure)\b/;
const NOT_A_LOCAL_BUILD = /\b(?:sudo|docker|curl|wget|gh|rm|test|lint|check|deploy|publish)\b/;
/** These describe the runner, and the sandbox has its own. */
const RUNNER_NAME = /^(?:PATH|HOME|TMPDIR|BASH_ENV|(?:ACTIONS|RUNNER|GITHUB)_\w+)$|^\d|\W/;
const RUNNER_PATH = /(?:^|[\s:=])(?:\/(?:home|Users|opt|usr|mnt|__w|github)\/|[A-Z]:\\)/;

type Step = LogStep & { declared?: DeclaredStep };

export interface FailedStep {
  /** What ran, for the agent. */
  heading: string;
  output: string;
  /** The step before, when the failed one says next to nothing. */
  context?: string;
  /** Absent when there is nothing that Muster could run: for an action, or a job that has no code. */
  check?: Check;
}

/** `declared` has an entry for each step of the log that is a script. */
export function failedStepOf(log: JobLog, declared: (DeclaredStep | undefined)[]): FailedStep | undefined {
  const remaining = declared.values();
  const steps = log.steps.map((step): Step => ({
    ...step,
    declared: step.script ? remaining.next().value : undefined,
  }));
  const failed = steps.find((step) => step.hasFailed && !step.declared?.mayFail) ?? lastOf(steps);
  if (!failed) return undefined;

  const earlier = steps.slice(0, steps.indexOf(failed));
  const { text: output = '', lines = 0 } = failed.output?.end() ?? {};
  const previous = lines <= 2 ? earlier.at(-1) : undefined;
  const before = previous?.script && previous.output?.end({ maxTokens: 500 }).text;
  const { checkout, platform, runtimes } = log;
  const canRun = failed.hasFailed && failed.script && checkout && !failed.declared?.isSummary;
  return {
    heading: headingOf(failed),
    output,
    context: before ? `Before that: ${headingOf(previous)}\n${before}` : undefined,
    check: canRun
      ? {
          command: spelledOut(portable(failed.script, checkout), variablesOf(failed, checkout)),
          source: 'ci',
          failure: output,
          platform,
          step: { ...surroundingsOf(failed, earlier, checkout), runtimes },
        }
      : undefined,
  };
}

/** A runner that died leaves no error, only a step that never ended. */
function lastOf(steps: Step[]): Step | undefined {
  return steps.findLast(({ title, output }) => output && title !== 'Clean up') ?? steps.at(-1);
}

function headingOf(step: Step): string {
  const folder = folderOf(step);
  if (!step.script) return `Step: ${step.title}`;
  return `${folder ?? ''}$ ${clip(step.script, LONGEST_SCRIPT_SHOWN)}`;
}

function surroundingsOf(failed: Step, earlier: Step[], checkout: string): CiStep {
  const own = earlier.filter(({ declared }) => declared);
  const builds = own.filter(({ script }) => BUILDS.test(script) && !NOT_A_LOCAL_BUILD.test(script));
  const installs = own.filter(({ script }) => hasInstall(script));
  return {
    name: failed.declared?.name,
    folder: folderOf(failed),
    shell: failed.shell,
    env: variablesOf(failed, checkout),
    builds: builds
      .slice(-MOST_BUILDS)
      .map((step) => ({ command: portable(step.script, checkout), folder: folderOf(step) })),
    projects: [...new Set([...installs, failed].flatMap(foldersUsedBy))].toSorted(),
    pip: pipWantsOf([...earlier, failed].map(({ script }) => script)),
  };
}

/** `pnpm run $SCRIPT` tells neither a reader nor the search for tampering what ran. Only a simple command is safe to fill in. */
function spelledOut(script: string, variables: Record<string, string>): string {
  if (/[\n;&|'\\]/.test(script)) return script;
  return script.replaceAll(/\$(\w+)|\$\{(\w+)\}/g, (reference, bare?: string, braced?: string) => {
    const value = variables[bare ?? braced ?? ''];
    return typeof value === 'string' && /^[\w./:@-]+$/.test(value) ? value : reference;
  });
}

/** The log has the values that expressions came to, and masks secrets. The workflow has the plain ones whole. */
function variablesOf({ env, declared }: Step, checkout: string): Record<string, string> {
  const isPlain = ([name, value]: [string, string]): boolean =>
    !RUNNER_NAME.test(name) && !RUNNER_PATH.test(value) && !value.includes('***');
  const logged = Object.entries(env).filter(([, value]) => redactSecrets(value) === value);
  const variables = [...logged, ...Object.entries(declared?.env ?? {})];
  return Object.fromEntries(
    variables.map(([name, value]): [string, string] => [name, portable(value, checkout)]).filter(isPlain),
  );
}

function foldersUsedBy(step: Step): string[] {
  const folder = folderOf(step) ?? '.';
  const named = step.script
    .matchAll(/(?:\bcd|--prefix|--dir|--cwd)[ =]["']?([\w@./-]+)/g)
    .map(([, path = '']) => path);
  return ['.', ...named].flatMap((path) => inRepository(posix.join(folder, path)) ?? []);
}

function folderOf({ declared }: Step): string | undefined {
  return declared?.directory && inRepository(declared.directory);
}

/** Nothing for the root, or for a path that leaves it or still has an expression. */
function inRepository(path: string): string | undefined {
  const folder = posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, '');
  return /^(?:\.{0,2}$|\.\.\/|\/)|\$/.test(folder) ? undefined : folder;
}

function portable(text: string, checkout: string): string {
  return text.replaceAll(checkout, '${GITHUB_WORKSPACE}');
}
