import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { createMirror } from '../../../../test/support/workspace.ts';
import { failedStepOf } from './failed-step.ts';
import { readJobLog } from './job-log.ts';
import { declaredSteps, jobsLike, readWorkflowJobs } from './workflows.ts';

const FAILED = '##[error]Process completed with exit code 1.';
const checkout = (folder: string) => [
  '##[group]Run actions/checkout@v5',
  '##[endgroup]',
  `Working directory is '${folder}'`,
];
const step = (script: string, ...header: string[]) => [
  `##[group]Run ${script}`,
  `\u001B[36;1m${script}\u001B[0m`,
  ...header,
  '##[endgroup]',
];

/** In pieces that end mid-line, and with Windows' line ends. */
function logOf(...lines: string[]) {
  const text = lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\r\n`).join('');
  return readJobLog(Readable.from(text.match(/[^]{1,7}/g)!));
}

async function jobsIn(workflow: string) {
  const { repository, commit } = await createMirror({
    '.github/workflows/ci.yml': workflow,
    '.github/workflows/broken.yml': 'jobs: [',
  });
  return readWorkflowJobs(repository, commit);
}

test('a step’s own groups and annotations neither end it nor fail it', async () => {
  const log = await logOf(
    ...checkout('D:\\a\\shop\\shop'),
    ...step('npm run lint'),
    '##[error]A warning that a matcher raised',
    ...step('npm test'),
    '##[group]Run the tests',
    'Error: no total',
    FAILED,
    ...step('cat debug.log'),
    FAILED,
  );
  expect(failedStepOf(log, [])?.check).toMatchObject({
    command: 'npm test',
    platform: 'windows',
    failure: expect.stringContaining('Error: no total'),
  });
});

test('a step that says nothing comes with the one before', async () => {
  const log = await logOf(
    ...checkout('/work'),
    ...step('npm run generate'),
    'Wrote api.ts',
    ...step('git diff --quiet'),
    FAILED,
  );
  expect(failedStepOf(log, [])?.context).toBe('Before that: $ npm run generate\nWrote api.ts');
});

test('a job that never had the code has no command to run', async () => {
  expect(failedStepOf(await logOf(...step('exit 1'), FAILED), [])?.check).toBeUndefined();
});

test('the workflow gives a matrix job its folder, and a plain value that the runner masked', async () => {
  const jobs = await jobsIn(`jobs:
  lint: { steps: [{ run: npm test, working-directory: docs }] }
  test:
    strategy: { matrix: { app: [web, web-admin] } }
    env: { DATABASE_URL: 'postgres://shop:shop@localhost/shop', KEY: '\${{ secrets.KEY }}' }
    steps: [{ run: npm test, working-directory: './apps/\${{ matrix.app }}/' }]
`);
  const env = [
    'env:',
    '  DATABASE_URL: ***localhost/shop',
    '  KEY: ***',
    '  DATA: /home/runner/shop/data',
    '  node-version: 22',
    '  JAVA_HOME: /usr/lib/jvm',
  ];
  const log = await logOf(...checkout('/home/runner/shop'), ...step('npm test', ...env), FAILED);
  const [job] = jobsLike(jobs, 'test (web-admin)', ['npm test']);
  expect(failedStepOf(log, declaredSteps(job!, 'test (web-admin)', ['npm test']))?.check?.step).toEqual({
    folder: 'apps/web-admin',
    projects: ['apps/web-admin'],
    builds: [],
    env: { DATABASE_URL: 'postgres://shop:shop@localhost/shop', DATA: '${GITHUB_WORKSPACE}/data' },
  });
});

test('a command has its variables filled in, its runtime, and what pip was asked for', async () => {
  const log = await logOf(
    ...checkout('/work'),
    '##[group]Run actions/setup-python@v6',
    'with:',
    '  python-version: 3.10',
    '##[endgroup]',
    ...step('python -m pip install -U pip flake8 "pytest>=8,<9" -r requirements.txt -e . --group dev'),
    ...step(`pip install '.[cli,yaml]' --requirement=./ci/pins.txt`),
    ...step('pip install --index-url https://packages.example.com internal'),
    ...step('make ${TARGET} $FLAGS $UNSET', 'env:', '  TARGET: test', '  FLAGS: a; b'),
    FAILED,
  );
  expect(failedStepOf(log, [])?.check).toMatchObject({
    command: 'make test $FLAGS $UNSET',
    step: {
      runtimes: { python: '3.10' },
      pip: {
        packages: ['flake8', 'pytest>=8,<9'],
        files: ['requirements.txt', 'ci/pins.txt'],
        extras: ['cli', 'yaml'],
      },
    },
  });
});
