import type { Check, CiStep, Project } from '@muster/events';
import { shellQuote } from '@muster/workspace';

const WORKSPACE = '${GITHUB_WORKSPACE}';
/** A script may write to these, or read them, without a thought for where it runs. */
const RUNNER_VARIABLES = {
  GITHUB_WORKSPACE: '"$PWD"',
  RUNNER_TEMP: '"$TMPDIR"',
  GITHUB_ENV: '/dev/null',
  GITHUB_OUTPUT: '/dev/null',
  GITHUB_PATH: '/dev/null',
  GITHUB_STEP_SUMMARY: '/dev/null',
};
/** What CI ran under Windows' shells is most often a plain command, which bash runs as well. */
const RUNS_IN_BASH = /\b(?:bash|sh)\b|\.exe\b/i;

/**
 * A check as one bash script, with what CI had around its step. The settings' own `env:` and `build:` win.
 * `offline` rewrites each command for a sandbox that has no network.
 */
export function scriptOf(
  { command, step }: Check,
  project: Project,
  offline: (command: string) => string = (same) => same,
): string {
  if (!step) return offline(command);
  const variables = Object.entries(step.env).filter(([name]) => !(name in project.env));
  const builds = project.build.length > 0 ? [] : step.builds;
  const body = [
    ...variables.map(
      ([name, value]) => `export ${name}=${value.split(WORKSPACE).map(shellQuote).join(`"${WORKSPACE}"`)}`,
    ),
    // A build that cannot run here may not be needed, and one that is needed fails the step.
    ...builds.map((build) => `(${enter(build.folder)}${offline(build.command)}\n) >/dev/null 2>&1 || true`),
    `${enter(step.folder)}${inShell(command, step, offline)}`,
  ].join('\n');
  const provided = Object.entries(RUNNER_VARIABLES).filter(([name]) => body.includes(name));
  return [...provided.map(([name, value]) => `export ${name}=${value}`), body].join('\n');
}

/** The project as a check needs it installed. */
export function projectFor(project: Project, check: Check | undefined): Project {
  const { projects: folders, pip, runtimes } = check?.step ?? {};
  const onRuntimes = { ...project, ...(runtimes && { runtimes }) };
  if (project.setup) return onRuntimes;
  return { ...onRuntimes, ...(folders?.length && { folders }), ...(pip && { pip }) };
}

function inShell(
  command: string,
  { shell = 'bash -e' }: CiStep,
  offline: (command: string) => string,
): string {
  if (!RUNS_IN_BASH.test(shell)) {
    const program = shell.replace(/^\S*\//, '').replace('{0}', '$TMPDIR/step');
    return `printf '%s\\n' ${shellQuote(command)} >"$TMPDIR/step"\n${program}`;
  }
  const options = [
    shell.includes('pipefail') && 'set -o pipefail',
    /\b(?:bash|sh) \{0\}/.test(shell) && 'set +e',
  ];
  return [...options.filter(Boolean), offline(command)].join('\n');
}

function enter(folder: string | undefined): string {
  return folder ? `cd ${shellQuote(`./${folder}`)}\n` : '';
}
