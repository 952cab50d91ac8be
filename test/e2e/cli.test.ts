import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import {
  bash,
  CART_REPORT,
  DEBUG_CART,
  FIX_CART,
  hang,
  lastText,
  playing,
  read,
  say,
} from '../support/scripts.ts';
import { BROKEN_CART, WORKING_CART } from '../support/shop.ts';
import { eventsIn, openProject } from './local.ts';

const REPRODUCE_AND_FIX = playing([bash('node --test'), ...DEBUG_CART]);

describe('muster run', () => {
  it('prints a line a step, leaves the checkout alone until Apply, and writes the run’s files', async () => {
    const project = await openProject(REPRODUCE_AND_FIX);
    const { stdout, exitCode } = await project.cli(['run', 'debugger', 'why', 'is', 'this', 'failing?']);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /✗ bash {2}node --test exit 1\n✓ read {2}src\/cart\.js 7 lines\n✓ edit {2}src\/cart\.js \+1 −1/,
    );
    expect(stdout).toContain('Proof: The command that failed first, `node --test`, fails on');
    expect(project.git('status', '--porcelain')).toBe('');

    const id = /muster apply (\w+)/.exec(stdout)![1]!;
    const artifact = (name: string) => readFileSync(join(project.home, 'runs', id, name), 'utf8');
    expect(JSON.parse(artifact('metadata.json'))).toMatchObject({
      id,
      agent: 'debugger',
      modelChosenBy: 'agent',
      status: 'completed',
    });
    expect(JSON.parse(artifact('result.json'))).toMatchObject({
      report: CART_REPORT,
      diff: expect.stringContaining('/ 100'),
    });
    expect(eventsIn(artifact('transcript.jsonl')).at(-1).type).toBe('subagent_end');

    const [runs, shown] = await Promise.all([project.cli(['runs']), project.cli(['show', id])]);
    expect(runs.stdout).toMatch(new RegExp(`${id} .* debugger +completed .* undecided +why is this failing`));
    expect(shown.stdout).toContain(CART_REPORT);

    expect((await project.cli(['apply', id])).exitCode).toBe(0);
    expect(project.file('src/cart.js')).toBe(WORKING_CART);
    expect(await project.cli(['discard', id])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('already decided'),
    });
  });

  it('prints one event a line with --json, and can keep the change on a branch', async () => {
    const project = await openProject(REPRODUCE_AND_FIX);
    const events = eventsIn((await project.cli(['run', 'debugger', '--json'])).stdout);
    const ofType = (type: string) => events.filter((event) => event.type === type);
    expect(ofType('subagent_start')).toMatchObject([{ agent: 'debugger' }]);
    expect(ofType('subagent_step').map(({ step }) => step)).toEqual([1, 2, 3, 4, 5]);
    expect(ofType('subagent_end')).toEqual([events.at(-1)]);
    expect(events.at(-1)).toMatchObject({
      status: 'completed',
      reason: 'done',
      report: CART_REPORT,
      proof: { status: 'proved' },
      review: { verdict: 'approved' },
    });
    expect(events.at(-1).costUsd).toBeGreaterThan(0);

    const { runId } = events[0];
    await project.cli(['keep', runId]);
    expect(project.git('show', `muster/debugger/${runId}:src/cart.js`)).toBe(WORKING_CART.trim());
    expect(project.file('src/cart.js')).toBe(BROKEN_CART);
  });

  it('works on the person’s uncommitted edits and installed dependencies', async () => {
    const project = await openProject(
      playing([read('notes.txt'), bash('node -p "require(\'left\')"'), say('Seen.')]),
      {
        files: { '.gitignore': 'node_modules\n' },
      },
    );
    project.write({
      'notes.txt': 'not committed\n',
      'node_modules/left/index.js': 'module.exports = "installed";\n',
    });
    const { result } = await project.run();
    const [briefing, afterRead, afterBash] = project.agentRequests().map(lastText);
    expect(briefing).toContain(
      `(\`git diff ${project.git('rev-parse', '--short=7', 'HEAD')}\`): notes.txt\n`,
    );
    expect([afterRead, afterBash]).toEqual([
      expect.stringContaining('not committed'),
      expect.stringContaining('installed'),
    ]);
    expect(result.change).toBeUndefined();
  });

  it('edits the checkout itself with --in-place, while a second run falls back to a copy', async () => {
    const hasEdited = Promise.withResolvers<void>();
    const mayEnd = Promise.withResolvers<void>();
    const project = await openProject(async (request) => {
      if (request.tools.includes('edit')) {
        if (request.turn === 0) return FIX_CART;
        hasEdited.resolve();
        await mayEnd.promise;
      }
      return say('Done.');
    });
    const first = project.run({ inPlace: true });
    await hasEdited.promise;
    expect(project.file('src/cart.js')).toBe(WORKING_CART);
    expect((await project.cli(['run', 'explorer', '--in-place', '--no-review'])).stdout).toContain(
      'works in a copy',
    );

    mayEnd.resolve();
    await project.cli(['discard', (await first).state.id]);
    expect(project.file('src/cart.js')).toBe(BROKEN_CART);
  });

  it('stops on Ctrl-C with its work kept, and exits with 1', async () => {
    const project = await openProject(playing([FIX_CART, hang]));
    const running = project.cli(['run', 'debugger', '--json']);
    await expect.poll(() => project.model.requests, { timeout: 30_000 }).toHaveLength(2);
    running.child.kill('SIGINT');
    const { stdout, exitCode } = await running;
    expect(exitCode).toBe(1);
    expect(eventsIn(stdout).at(-1)).toMatchObject({
      status: 'cancelled',
      reason: 'stopped',
      diff: expect.stringContaining('/ 100'),
    });
  });

  it('goes on from the last step of a run whose process was killed', async () => {
    let hasDied = false;
    const project = await openProject(
      playing([FIX_CART, (request) => (hasDied ? say(CART_REPORT) : hang(request))]),
    );
    const running = project.cli(['run', 'debugger', '--json']);
    await expect.poll(() => project.model.requests, { timeout: 30_000 }).toHaveLength(2);
    running.child.kill('SIGKILL');
    const { runId } = eventsIn((await running).stdout)[0];
    hasDied = true;

    const { state, result } = await project.run({ resume: runId });
    expect(state.id).toBe(runId);
    expect(result).toMatchObject({ status: 'completed', change: { files: [{ path: 'src/cart.js' }] } });
    expect(state.charges.map(({ confirmed }) => confirmed)).toEqual([true, false, true]);
  });

  it('takes a task that starts with a dash', async () => {
    const project = await openProject(playing([say('Seen.')]));
    await project.cli(['run', 'explorer', '--force is ignored\n- why?', '--no-review']);
    expect(lastText(project.model.requests[0]!)).toMatch(/\n--force is ignored\n- why\?$/);
  });

  it('keeps its own data out of a checkout that holds its home', async () => {
    const project = await openProject(playing([FIX_CART, bash('true'), say('Fixed.')]));
    project.env.MUSTER_HOME = join(project.directory, '.muster');
    const { result } = await project.run({ inPlace: true });
    expect(result.change!.files.map(({ path }) => path)).toEqual(['src/cart.js']);
    expect(project.git('status', '--porcelain')).toBe('M src/cart.js');
  });

  it('shortens a long report, and names the files that have all of it', async () => {
    const project = await openProject(playing([say('A line.\n'.repeat(500))]));
    const { stdout } = await project.cli(['run', 'explorer', '--no-review']);
    expect(stdout).toMatch(
      /380 more lines\. .*runs\/\w+ has result\.json, transcript\.jsonl and metadata\.json/,
    );
  });

  it.each([
    [['run', 'debuger'], /no agent called debuger.*debugger/],
    [['run', 'debugger', '--budget', 'lots'], /lots.*0\.50/],
    [['digest', 'missing.log'], /no file at missing\.log/],
  ])('says what is wrong with %j', async (args, message) => {
    const project = await openProject(hang);
    expect(await project.cli(args)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
  });
});

it('muster --version gives the package’s', async () => {
  const project = await openProject(hang);
  expect((await project.cli(['--version'])).stdout).toBe(`${manifest.version}\n`);
});

it('muster digest keeps the failure in the middle of a long log', async () => {
  const project = await openProject(hang);
  const noise = Array.from({ length: 20_000 }, (_, line) => `ok ${line} - passes\n`).join('');
  const { stdout } = await project.cli(['digest', '-'], `${noise}AssertionError: 0 !== 180\n${noise}`);
  expect(stdout).toContain('AssertionError: 0 !== 180');
  expect(stdout.length).toBeLessThan(10_000);
});
