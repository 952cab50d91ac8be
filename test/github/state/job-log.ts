import type { Check, Step } from './model.ts';

/** What a runner writes for a job that checks out the code and runs its commands. */
export function jobLog(
  { repository, name, startedAt, job }: Check,
  output: string,
  exitCode: number,
): string {
  const { run, earlier = [], labels } = job!;
  const fullName = `${repository.owner.login}/${repository.name}`;
  const subject = repository.git.readCommit(run.testedSha).message.split('\n')[0];
  const checkedOut =
    run.event === 'pull_request'
      ? [
          `/usr/bin/git checkout --progress --force ${run.testedSha}`,
          `HEAD is now at ${run.testedSha.slice(0, 7)} ${subject}`,
        ]
      : [
          `/usr/bin/git checkout --progress --force -B ${run.branch}`,
          `Switched to a new branch '${run.branch}'`,
        ];
  const lines = [
    "Current runner version: '2.328.0'",
    ...group('Runner Image', [`Image: ${labels[0]}`]),
    ...group('GITHUB_TOKEN Permissions', ['Contents: read', 'Metadata: read']),
    `Complete job name: ${name}`,
    ...group('Run actions/checkout@v5', [
      'with:',
      `  repository: ${fullName}`,
      '  token: ***',
      '  fetch-depth: 1',
    ]),
    `Syncing repository: ${fullName}`,
    ...group('Getting Git version info', [
      `Working directory is '/home/runner/work/${repository.name}/${repository.name}'`,
    ]),
    ...group('Checking out the ref', checkedOut.with(0, `[command]${checkedOut[0]}`)),
    '[command]/usr/bin/git log -1 --format=%H',
    run.testedSha,
    ...earlier.flatMap((step) => stepLog(step, '', step.exitCode ?? 0)),
    ...stepLog(job!, output, exitCode),
    'Post job cleanup.',
    '[command]/usr/bin/git version',
    'Cleaning up orphan processes',
  ];
  const start = Date.parse(startedAt);
  const stamped = lines.map(
    (line, index) => `${new Date(start + index).toISOString().replace('Z', '0000Z')} ${line}\n`,
  );
  return `\uFEFF${stamped.join('')}`;
}

function stepLog(
  { command, shell = '/usr/bin/bash -e {0}', env }: Step,
  output: string,
  exitCode: number,
): string[] {
  const script = command.trimEnd().split('\n');
  return [
    ...group(`Run ${script[0]}`, [
      ...script.map((line) => `\u001B[36;1m${line}\u001B[0m`),
      `shell: ${shell}`,
      ...(env ? ['env:', ...Object.entries(env).map(([name, value]) => `  ${name}: ${value}`)] : []),
    ]),
    ...(output ? output.trimEnd().split('\n') : []),
    ...(exitCode === 0 ? [] : [`##[error]Process completed with exit code ${exitCode}.`]),
  ];
}

function group(title: string, lines: string[]): string[] {
  return [`##[group]${title}`, ...lines, '##[endgroup]'];
}
