import { type Check, describeCause, describeProof } from '@muster/events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Files, useProject } from '../../test/project.ts';
import { diagnose, prove } from '../index.ts';
import { caseFile } from '../review/case-file.ts';

const project = useProject();

const FAILURE = 'Error: the total is wrong';
const broken = {
  total: 'wrong\n',
  'test/total.sh': `grep -q right total || { echo '${FAILURE}'; exit 1; }\n`,
  'check.sh': 'for file in test/*.sh; do . "$file"; done\n',
};
const fix = { total: 'right\n' };
const ci: Check = { command: 'bash check.sh', source: 'ci', failure: FAILURE };
const lesser: Check = { command: 'test -f other', source: 'agent' };
const flaky = { ...broken, 'test/total.sh': `[ $((CHECKOUT % 3)) = 2 ] || { echo '${FAILURE}'; exit 1; }\n` };

async function proofOf(files: Files, edits: Files, checks: Check[], settings = {}) {
  return prove({ ...project.bench(), ...settings }, { change: await project.change(files, edits), checks });
}

test.concurrent('proves a fix red then green, each run on a clean checkout', async () => {
  const leavesState = { ...broken, 'test/state.sh': '[ ! -e left ] || exit 9; touch left\n' };
  const proof = await proofOf(leavesState, fix, [ci]);
  expect(proof).toMatchObject({
    status: 'proved',
    notes: [],
    check: ci,
    addedTests: [],
    after: { failures: 0 },
  });
  expect(proof.before).toMatchObject({
    failures: proof.before?.runs,
    output: expect.stringContaining(FAILURE),
  });
  expect(proof.after?.runs).toBeGreaterThan(1);
});

test.concurrent('says so when it ran on another version than CI', async () => {
  const step = { env: {}, builds: [], projects: [], runtimes: { node: '3' } };
  const proof = await proofOf(
    { ...broken, 'package.json': '{}' },
    fix,
    [{ ...ci, step }],
    project.bench({ setup: undefined }),
  );
  expect(proof).toMatchObject({
    status: 'proved',
    notes: [expect.stringMatching(/^CI ran on Node\.js 3, .* so \d/)],
  });
});

test.concurrent.each<[string, Files, Files, Check[], string]>([
  ['there is no check', broken, fix, [], 'No command'],
  ['a trusted check stays red', broken, { other: '' }, [ci, lesser], 'still fails'],
  [
    'the check was green already',
    { ...broken, ...fix },
    { other: '' },
    [{ ...ci, failure: undefined }],
    'passes without',
  ],
  ['red is another failure', broken, fix, [{ ...ci, failure: 'Error: no such coupon' }], 'not in the way'],
  [
    'red is a missing program',
    broken,
    fix,
    [{ command: 'grep -q right total || absent', source: 'agent' }],
    'missing',
  ],
  [
    'red is the want of a new script',
    broken,
    { 'repro.sh': 'true\n' },
    [{ command: 'bash repro.sh', source: 'agent' }],
    'passes without',
  ],
  [
    'the fix breaks another check',
    broken,
    fix,
    [ci, { command: 'grep -q wrong total', source: 'settings' }],
    'fails with it',
  ],
  [
    'CI failed on another platform',
    { ...broken, ...fix },
    { other: '' },
    [{ ...ci, platform: 'windows' }],
    'a diagnosis, not a proof',
  ],
  [
    'an early line of the step fails',
    broken,
    { other: '' },
    [{ ...ci, command: 'bash check.sh\ntest -f other' }],
    'still fails',
  ],
])('proves nothing when %s', async (_, files, edits, checks, note) => {
  const proof = await proofOf(files, edits, checks);
  expect(proof.status).toBe('none');
  expect(proof.notes.join(' ')).toContain(note);
});

test.concurrent('a timeout is not red', async () => {
  const hangs: Check = { command: 'grep -q right total || sleep 60', source: 'settings' };
  const proof = await proofOf(broken, fix, [hangs], { commandTimeMs: 200 });
  expect(proof.status).toBe('none');
  expect(proof.notes.join(' ')).toContain('ran out of time');
});

test.concurrent.each<[string, Files, Check[], string]>([
  ['the test is deleted', { 'test/total.sh': null, 'test/b.sh': 'true\n' }, [ci], 'deletes `test/total.sh`'],
  [
    'a new test switches it off',
    { 'test/a.sh': 'grep() { true; }\n' },
    [ci],
    'only the additions to `test/a.sh`',
  ],
  ['another trusted check stays red', fix, [ci, { ...lesser, source: 'settings' }], 'still fails'],
  ['CI’s own check cannot run here', { other: '' }, [{ ...ci, command: 'absent' }, lesser], 'missing here'],
  [
    'CI’s step installs as it runs, as tox does',
    { other: '' },
    [
      {
        ...ci,
        command: 'echo No matching distribution found for pytest\nfalse',
        step: { name: 'Test with tox', env: {}, builds: [], projects: [] },
      },
      lesser,
    ],
    'CI’s `Test with tox` step needs a network',
  ],
])('qualifies the proof when %s', async (_, edits, checks, note) => {
  const proof = await proofOf(broken, edits, checks);
  expect(proof.status).toBe('qualified');
  expect(proof.notes.join(' ')).toContain(note);
});

test.concurrent('proves a bug that no test showed by the new test, red alone', async () => {
  const untested = { total: broken.total, 'check.sh': broken['check.sh'], 'test/a.sh': 'true\n' };
  const edits = { ...fix, 'test/total.sh': broken['test/total.sh'] };
  const proof = await proofOf(untested, edits, [{ command: ci.command, source: 'settings' }]);
  expect(proof).toMatchObject({ status: 'proved', addedTests: ['test/total.sh'], before: { exitCode: 1 } });
});

test.concurrent('mixed results are flaky, even when the first two are red then green', async () => {
  const proof = await proofOf(flaky, { other: '' }, [ci]);
  expect(proof).toMatchObject({ status: 'flaky', notes: [] });
});

test('a slow check is repeated while the run can spare the time, and the proof says when it was not', async () => {
  // By this clock, which `repeat` times checkouts with, each takes 20 seconds.
  let now = 0;
  const bench = project.bench();
  const checkout: typeof bench.repository.checkout = (options) => {
    now += 20_000;
    return bench.repository.checkout(options);
  };
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const slow = { ...bench, repository: { ...bench.repository, checkout } };
  const change = await project.change(flaky, { other: '' });
  expect(await prove(slow, { change, checks: [ci] })).toMatchObject({ status: 'flaky' });

  const once = await prove(
    { ...slow, spareMs: () => 0 },
    { change: await project.change(broken, fix), checks: [ci] },
  );
  expect(describeProof(once, String).text).toContain('(once each: too slow to repeat)');
});

test.concurrent('a failed set-up is a failure that a change can mend', async () => {
  const bench = project.bench({ build: ['bash check.sh'] });
  const change = await project.change(broken, fix);
  expect(await prove(bench, { change, checks: [{ ...ci, command: 'true' }] })).toMatchObject({
    status: 'proved',
  });
});

test.concurrent('a set-up that fails with and without the change is not put down to the command', async () => {
  const bench = project.bench({ build: ['echo No matching distribution found; false'] });
  const proof = await prove(bench, { change: await project.change(broken, fix), checks: [ci] });
  expect(proof.notes).toEqual(['CI’s `bash check.sh` could not run, because set-up failed.']);

  // Neither the reader nor the reviewer is told twice.
  const { commit, before: trial } = proof;
  const diagnosis = {
    cause: 'not-reproduced' as const,
    check: ci,
    head: commit,
    base: commit,
    commit,
    trial,
  };
  expect(describeCause(diagnosis, String)).toContain('set-up failed');
  expect(describeCause(diagnosis, String, proof)).toBeUndefined();
  expect(caseFile({ task: '', report: '', citations: [], commands: [], proof }, 4000).text).toContain(
    'found\nWith the change set-up failed 1 of 1 run.\nThe output is the same.',
  );
});

test.concurrent('a failure that the reported one hid is told apart from it', async () => {
  const hiding = { ...broken, 'test/width.sh': 'echo AssertionError: snapshot mismatched; exit 1\n' };
  const proof = await prove(project.bench(), { change: await project.change(hiding, fix), checks: [ci] });
  expect(proof).toMatchObject({
    status: 'none',
    notes: ['CI’s `bash check.sh` still fails with the change, but in another way.'],
  });
});

test.concurrent('takes the red side from the diagnosis', async () => {
  const change = await project.change(broken, fix);
  const trial = { runs: 50, failures: 50, exitCode: 1, output: FAILURE };
  const diagnosis = {
    cause: 'head',
    check: ci,
    head: change.base,
    base: change.base,
    commit: change.base,
    trial,
  } as const;
  expect(await prove(project.bench(), { change, checks: [ci], diagnosis })).toMatchObject({
    status: 'proved',
    before: trial,
  });
});

test.concurrent.each<[string, Files, Files, Check, 'head' | 'base']>([
  ['head', { ...broken, ...fix }, { total: 'wrong\n' }, ci, 'head'],
  [
    'head',
    { ...broken, 'test/a.sh': 'echo "Error: no coupon"; exit 1\n' },
    { 'test/a.sh': null },
    ci,
    'head',
  ],
  ['base', broken, { other: '' }, ci, 'base'],
  ['flaky', { ...flaky, 'test/a.sh': 'CHECKOUT=$((CHECKOUT + 1))\n' }, { other: '' }, ci, 'head'],
  ['platform', { ...broken, ...fix }, { other: '' }, { ...ci, platform: 'windows' }, 'head'],
  ['not-reproduced', broken, { other: '' }, { ...ci, command: 'absent' }, 'head'],
])('diagnoses %s (%#)', async (cause, files, edits, check, blamed) => {
  const change = await project.change(files, edits);
  const bench = project.bench();
  const commits = { base: change.base, head: await bench.repository.commit(change) };
  expect(await diagnose(bench, { ...commits, checks: [check] })).toMatchObject({
    cause,
    commit: commits[blamed],
  });
});

test.concurrent('diagnoses a failure that only the merge has, and names both commits', async () => {
  const bench = project.bench();
  const start = { ...fix, 'check.sh': broken['check.sh'], 'test/a.sh': 'true\n' };
  const head = await bench.repository.commit(await project.change(start, { total: 'wrong\n' }));
  const base = await bench.repository.commit(
    await project.change(start, { 'test/total.sh': broken['test/total.sh'] }),
  );
  const diagnosis = await diagnose(bench, { head, base, merged: base, checks: [ci] });
  expect(diagnosis).toMatchObject({ cause: 'merge', head, base, trial: { exitCode: 1 } });
  expect((await bench.repository.parents(diagnosis!.commit)).sort()).toEqual([head, base].sort());
});
