import { totalCost } from '@muster/events';
import { describe, expect, it, vi } from 'vitest';
import type { Script } from '../models/scripted-model.ts';
import { say } from '../support/scripts.ts';
import { openOperatedWorld, READ_CART } from './operator.ts';

describe('owners', () => {
  it('default to the App’s own, so a stranger’s installation is told once and nothing is read or spent', async () => {
    const { github, said, settled, model, mirrors } = await openOperatedWorld(READ_CART);
    const theirs = github.createRepository({ owner: 'stranger', files: { 'a.txt': 'a' } });
    const pull = theirs.openPullRequest({ body: '/explorer look', files: { 'b.txt': 'b' } });
    await said(pull, 'does not work for `stranger`');
    pull.comment('/explorer look again');
    await settled();
    expect([pull.botComments().length, model.requests, mirrors()]).toEqual([1, [], []]);
  });

  it('are whoever the operator lists, in any case, and nobody else', async () => {
    const world = await openOperatedWorld([say('Looked.')], { operator: 'owners: [Partner]\nreview: false' });
    const theirs = world.github.createRepository({ owner: 'partner', files: { 'a.txt': 'a' } });
    await world.result(theirs.openIssue({ body: '/explorer look' }));
    await world.said(world.repository.openIssue({ body: '/explorer look' }), 'does not work for `acme`');
    expect(await world.runs()).toHaveLength(1);
  });
});

describe('a shared ceiling', () => {
  const PRICE =
    'model: anthropic/dear\nprices:\n  anthropic/dear: { input: 0, output: 100, context: 1000000 }\n';
  const spendAll: Script = ({ maxOutputTokens }) => ({ text: 'Done.', usage: { output: maxOutputTokens } });

  it.each([
    ['daily_cost', 'this repository’s daily ceiling', /resets at \d{4}-\d\d-\d\d 00:00 UTC/],
    ['monthly_cost', 'this installation’s monthly ceiling', /resets at \d{4}-\d\d-01 00:00 UTC/],
  ])('%s warns once at 80%%, holds, and says when it resets', async (setting, label, reset) => {
    const { repository, result, bot, runs, said } = await openOperatedWorld([spendAll], {
      operator: `${PRICE}${setting}: 1\nmax_cost: 0.60\n`,
    });
    const logged = vi.spyOn(bot().app.log, 'info');
    const issue = repository.openIssue();
    let body = '';
    for (let count = 1; !body.includes('could have passed'); count += 1) {
      issue.comment('/writer --fresh spend');
      body = (await result(issue, count)).body;
    }
    await said(issue, '80%');

    expect(body).toContain(label);
    expect(body).toMatch(reset);
    const warnings = issue.botComments().filter((comment) => comment.body.includes('80%'));
    expect(warnings.map((comment) => comment.body)).toEqual([expect.stringMatching(reset)]);
    const trees = await Promise.all((await runs()).map(({ id }) => bot().lifecycle.tree(id)));
    const spent = trees.reduce((sum, tree) => sum + totalCost(tree), 0);
    expect(spent).toBeGreaterThan(800_000);
    expect(spent).toBeLessThanOrEqual(1_000_000);
    expect(logged).toHaveBeenCalledWith(
      expect.objectContaining({ run: trees[0]!.state.id }),
      'A run has ended.',
    );
  });
});

it('the operator’s fallback finishes a run whose provider is down', async () => {
  const turns: Script = ({ body }) => (body.model === 'first' ? { status: 529 } : say('From the fallback.'));
  const price = '{ input: 1, output: 1, context: 100000 }';
  const { repository, result } = await openOperatedWorld([turns], {
    operator: `prices:\n  anthropic/first: ${price}\n  anthropic/second: ${price}\nfallbacks:\n  anthropic/first: anthropic/second\n`,
  });
  const { body } = await result(repository.openIssue({ body: '/writer --model anthropic/first look' }));
  expect(body).toContain('From the fallback.');
  expect(repository.botChecks()[0]!.output.summary).toContain('anthropic/second');
});
