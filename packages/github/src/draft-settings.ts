import { type Repository, shellQuote } from '@muster/workspace';
import { Document } from 'yaml';
import { EXPRESSION, readWorkflowJobs, type WorkflowJob } from './briefing/workflows.ts';

const TRIGGERS = ['pull_request', 'merge_group', 'push'];
const KNOWN_IMAGE = /(?:^|\/)(postgres|redis|valkey)(?:[:@]|$)/;
/** A script is split into its commands unless they may depend on each other. */
const IS_PROGRAM =
  /(?:^|&&)\s*(?:cd|export|source|\.|set|if|for|while|case)\s|^\s*\w+=\S*$|(?:\\|&&|\||\{)\s*$|<</m;

/** The first that matches decides. What ships, or needs the runner itself, is never taken. */
const KINDS = [
  [
    'left out',
    /\$\{\{|\$\{?(?:GITHUB|RUNNER)_|\b(?:deploy|publish|release|upload|push|sudo|docker|curl|wget|gh)\b(?<!--release)/,
  ],
  [
    'install',
    /\b(?:(?:npm|pnpm|yarn|bun|deno|pip3?|poetry|bundle|composer) (?:ci|i|install)|uv sync|go mod download|cargo fetch|corepack \w+)\b|^yarn(?: --.*)?$/,
  ],
  [
    'verify',
    /(?:test|lint|check|spec)s?\b|\b(?:tsc|jest|mocha|tox|nox|mypy|ruff|flake8|clippy|vet|verify|ci)\b/,
  ],
  ['build', /\b(?:build|compile|generate|codegen)\b|^make$/],
] as const;

/** What set-up does by itself at the top of a project, and more cleverly than `setup:` can. */
const IS_AUTOMATIC =
  /^(?:(?:npm|pnpm|yarn|poetry) (?:ci|i|install)|yarn|uv sync|go mod download|cargo fetch|corepack \w+|(?:python3? -m )?pip3? install (?:-r requirements\.txt|(?:-U|--upgrade) pip))(?: +--?\S+)*$/;

interface Step {
  command: string;
  kind: (typeof KINDS)[number][0];
  env: Record<string, string>;
}

/** A `muster.yml` from the Linux jobs that test pull requests. What it could not place is listed in a comment. */
export async function draftSettings(repository: Repository, commit: string): Promise<string> {
  const all = (await readWorkflowJobs(repository, commit)).filter(canBeRepeated);
  // Where some jobs run on pull requests, those that run only on a push are about releasing.
  const trigger = TRIGGERS.find((name) => all.some(({ triggers }) => triggers.includes(name)));
  const jobs = all.filter(({ triggers }) => trigger && triggers.includes(trigger));
  const steps = jobs.flatMap(stepsOf);
  const commands = (wanted: Step['kind']): string[] => [
    ...new Set(steps.filter(({ kind }) => kind === wanted).map(({ command }) => command)),
  ];

  const containers = jobs.flatMap(({ services }) => Object.values(services));
  const known = containers.filter(({ image }) => KNOWN_IMAGE.test(image));
  const variables = [...known, ...steps.filter(({ kind }) => kind !== 'left out')].flatMap(({ env }) =>
    Object.entries(env),
  );
  const installs = commands('install');
  const settings = {
    setup: installs.every((command) => IS_AUTOMATIC.test(command)) ? [] : installs,
    build: commands('build'),
    verify: commands('verify'),
    env: Object.fromEntries(
      variables.filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && !EXPRESSION.test(value)),
    ),
    services: [...new Map(known.map(serviceOf).map((service) => [service.name, service])).values()],
  };

  const draft = new Document(
    Object.fromEntries(Object.entries(settings).filter(([, value]) => Object.keys(value).length > 0)),
  );
  const paths = [...new Set(jobs.map(({ path }) => path))];
  const others = containers
    .filter((container) => !known.includes(container))
    .map(({ image }) => `the service ${image}`);
  const leftOut = [...commands('left out'), ...others].map(
    (text) => `Left out: ${text.replaceAll(/\s+/g, ' ').slice(0, 100)}`,
  );
  draft.commentBefore = [
    paths.length > 0
      ? `Drafted from ${paths.join(', ')}.`
      : 'No workflow tests this project on Linux. Add its checks as `verify:`.',
    ...leftOut,
  ]
    .map((line) => ` ${line}`)
    .join('\n');
  return draft.toString({ lineWidth: 0 });
}

function canBeRepeated(job: WorkflowJob): boolean {
  return job.environment === undefined && !/windows|macos/i.test(JSON.stringify(job['runs-on'] ?? ''));
}

function stepsOf(job: WorkflowJob): Step[] {
  return job.steps.flatMap((step) => {
    const script = step.run?.trim() ?? '';
    const directory = step['working-directory'] ?? job.defaults?.run['working-directory'] ?? '.';
    const isOptional = step['continue-on-error'] === true || /failure\(\)|windows|macos/i.test(step.if ?? '');
    const lines = IS_PROGRAM.test(script)
      ? [script]
      : script.split(/['"(]/.test(script) ? '\n' : /\n|&&/).map((line) => line.trim());
    return lines
      .filter((line) => !/^(?:#.*|echo .*)?$/.test(line))
      .map((line): Step => {
        const [kind = 'left out'] = KINDS.find(([, pattern]) => pattern.test(line)) ?? [];
        const isPlaced = !isOptional && !EXPRESSION.test(directory);
        return {
          command: commandOf(line, directory),
          kind: isPlaced ? kind : 'left out',
          env: { ...job.env, ...step.env },
        };
      });
  });
}

/** A runner stops a script at its first failure. */
function commandOf(script: string, directory: string): string {
  const entering = /^\.\/?$/.test(directory) ? [] : [`cd ${shellQuote(directory)}`];
  return script.includes('\n')
    ? ['set -e', ...entering, script].join('\n')
    : [...entering, script].join(' && ');
}

/** The tests look for it on the runner's side of a mapping such as `5433:5432`. */
function serviceOf({ image, ports }: WorkflowJob['services'][string]): { name: string; port?: number } {
  const [, outer, inner] = /^(\d+):(\d+)/.exec(ports[0] ?? '') ?? [];
  return { name: KNOWN_IMAGE.exec(image)?.[1] ?? image, ...(outer !== inner && { port: Number(outer) }) };
}
