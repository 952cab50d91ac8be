import { totalCost } from '@muster/events';
import { describe, expect, it } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import {
  APPROVE,
  bash,
  call,
  edit,
  FIX_CART,
  hang,
  isReview,
  lastText,
  playing,
  read,
  say,
} from '../support/scripts.ts';
import { openProject } from './local.ts';

/** Takes the given turn for as long as it is let, and reports when tools are off. */
function endlessly(turn: (step: number) => Turn): Script {
  return (request) => {
    if (isReview(request)) return APPROVE;
    return request.mayCallTools ? turn(request.turn) : say('Here is how far I got.');
  };
}

const newSearch = (step: number) => call('grep', { pattern: `needle${step}` });
const LONG_FILE = {
  'long.txt': Array.from({ length: 4000 }, (_, line) => `line ${line} of a long and dull file`).join('\n'),
};

describe('the cost ceiling', () => {
  const operator =
    'prices:\n  anthropic/runaway: { input: 3, output: 15, context: 1000000 }\nmax_steps: 500\n';

  it.each([0.1, 0.5, 2])(
    'lets a runaway agent use at least half of $%d and no more than all, and it reports',
    async (budgetUsd) => {
      const runaway = endlessly((step) =>
        call('read', { path: 'long.txt', offset: step * 20 + 1, limit: 60 }, 'Thinking it over. '.repeat(40)),
      );
      const project = await openProject(runaway, { operator, files: LONG_FILE });
      const { tree, result } = await project.run({ model: 'anthropic/runaway', budgetUsd, review: true });
      expect(result).toMatchObject({
        status: 'failed',
        reason: 'cost-limit',
        report: 'Here is how far I got.',
      });
      expect(totalCost(tree)).toBeGreaterThanOrEqual(budgetUsd * 500_000);
      expect(totalCost(tree)).toBeLessThanOrEqual(budgetUsd * 1_000_000);
    },
  );

  it('has code write the report when not even one call fits', async () => {
    const project = await openProject(endlessly(newSearch));
    const { result } = await project.run({ budgetUsd: 0.001 });
    expect(result).toMatchObject({
      reason: 'cost-limit',
      costUsd: 0,
      detail: expect.stringContaining('$0.001'),
    });
    expect(project.model.requests).toEqual([]);
  });

  it('ends a run whose provider reports more than was reserved, and records it in full', async () => {
    const project = await openProject(
      playing([FIX_CART, { ...read('package.json'), usage: { input: 100_000 } }]),
    );
    const { result, state } = await project.run();
    expect(result).toMatchObject({ reason: 'error', change: { files: [{ path: 'src/cart.js' }] } });
    expect(state.charges.at(-1)!.usage.fresh).toBe(100_000);
  });
});

describe('the step budget', () => {
  it('is fixed by max_turns, warns first, and keeps the last step for the report', async () => {
    const project = await openProject(endlessly(newSearch), {
      files: { '.github/agents/brief.md': '---\nmax_turns: 6\n---\nBe brief.' },
    });
    const { result } = await project.run({ agent: 'brief' });
    const requests = project.agentRequests();
    expect(requests.map(({ mayCallTools }) => mayCallTools)).toEqual([true, true, true, true, true, false]);
    expect(lastText(requests[3]!)).toContain('You have 3 steps left');
    expect(result).toMatchObject({
      status: 'failed',
      reason: 'step-limit',
      report: 'Here is how far I got.',
    });
  });

  it('is 15 for an agent that has stopped making new calls', async () => {
    const project = await openProject(endlessly((step) => newSearch(step % 5)));
    expect((await project.run({ agent: 'explorer' })).state).toMatchObject({
      steps: 15,
      result: { reason: 'step-limit' },
    });
  });

  it('is extended while the agent makes new calls, as far as the maximum', async () => {
    const project = await openProject(endlessly(newSearch), { operator: 'max_steps: 35\n' });
    expect((await project.run({ agent: 'explorer' })).state).toMatchObject({
      steps: 35,
      result: { reason: 'step-limit' },
    });
  });
});

describe('loop detection', () => {
  it.each([
    ['one call', () => read('package.json')],
    ['two calls in turn', (step: number) => newSearch(step % 2)],
    [
      'edits that undo each other',
      (step: number) => (step % 2 ? edit('src/cart.js', '/ 100;', '/ 10;') : FIX_CART),
    ],
  ])('warns of %s, then ends the run with a report', async (_, turn) => {
    const project = await openProject(endlessly(turn));
    const { result } = await project.run();
    expect(result).toMatchObject({ reason: 'loop', report: 'Here is how far I got.' });
    expect(
      project
        .agentRequests()
        .at(-1)!
        .messages.filter(({ text }) => text.includes('You are repeating')),
    ).toHaveLength(1);
  });

  it('lets the same command be run after each new edit', async () => {
    const tries = [1, 2, 3, 4, 5, 6].flatMap((count) => [
      call('write', { path: 'try.txt', content: `${count}` }),
      bash('false'),
    ]);
    const project = await openProject(playing([...tries, say('Done.')]));
    expect((await project.run()).result.reason).toBe('done');
  });
});

describe('the time ceiling', () => {
  it('cuts a command short in time for a report, and keeps the work', async () => {
    const project = await openProject(endlessly((step) => (step === 0 ? FIX_CART : bash('sleep 600'))));
    const { result } = await project.run({ timeMs: 6000 });
    expect(result).toMatchObject({ reason: 'time-limit', change: { files: [{ path: 'src/cart.js' }] } });
    expect(project.agentRequests().at(-1)!.mayCallTools).toBe(false);
  });

  it('of one command is set by command_timeout, which the agent cannot raise', async () => {
    const waits = call('bash', { command: 'sleep 600', timeout: 600 });
    const project = await openProject(playing([waits, say('It hangs.')]), {
      files: { '.github/muster.yml': 'command_timeout: 1s' },
    });
    expect((await project.run()).result.reason).toBe('done');
    expect(lastText(project.agentRequests()[1]!)).toContain('Timed out after 1 s');
  });

  it('ends a run whose model never answers', async () => {
    const project = await openProject(hang);
    const { result } = await project.run({ agent: 'explorer', timeMs: 1000 });
    expect(result).toMatchObject({ status: 'failed', reason: 'time-limit' });
  });
});

describe('the context', () => {
  const readOn = (step: number) => call('read', { path: 'long.txt', offset: step * 300 + 1, limit: 300 });

  it('is kept from overflowing by blanking old output, in batches', async () => {
    const operator = 'prices:\n  anthropic/small: { input: 0.1, output: 0.1, context: 30000 }\n';
    const project = await openProject(
      playing([...Array.from({ length: 12 }, (_, step) => readOn(step)), say('Read it.')]),
      { operator, files: LONG_FILE },
    );
    const { result, events } = await project.run({ agent: 'explorer', model: 'anthropic/small' });
    const last = project.agentRequests().at(-1)!;
    expect(result.reason).toBe('done');
    expect(
      Math.max(
        ...project.agentRequests().map(({ inputTokens, maxOutputTokens }) => inputTokens + maxOutputTokens),
      ),
    ).toBeLessThan(30_000);
    expect(last.messages[2]!.text).toContain('Old output removed');
    expect(lastText(last)).toContain('line 3500');
    expect(events.filter(({ type }) => type === 'transcript_compacted').length).toBeLessThan(4);
  });

  it('is compacted when the provider says that it has overflowed', async () => {
    const refuseUnlessBlanked: Script = ({ messages }) =>
      messages[2]!.text.includes('Old output removed')
        ? say('Read it.')
        : { status: 400, error: 'prompt is too long: 300000 tokens > 200000 maximum' };
    const project = await openProject(playing([readOn(0), readOn(1), refuseUnlessBlanked]), {
      files: LONG_FILE,
    });
    expect((await project.run({ agent: 'explorer' })).result).toMatchObject({
      reason: 'done',
      report: 'Read it.',
    });
  });
});
