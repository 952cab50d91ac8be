import { describe, expect, it, vi } from 'vitest';
import type { Script } from '../models/scripted-model.ts';
import { agentFile, cast, isAbout, task, together, toolOutputs } from '../support/casts.ts';
import { bash, call, FIX_CART, hang, say, write } from '../support/scripts.ts';
import { WORKING_CART } from '../support/shop.ts';
import { openWorld } from './world.ts';

const files = {
  '.github/agents/lead.md': agentFile('tools: read, edit, write, task'),
  '.github/agents/reader.md': agentFile('tools: read, task'),
  '.github/agents/writer.md': agentFile('tools: read, edit, write, question'),
};
const QUICK = { files, settings: 'review: false\n' };

describe('delegation on GitHub', () => {
  it('merges, proves and reviews the children’s work, and shows each with its model and cost', async () => {
    const check = 'sh check.sh';
    const world = await openWorld(
      cast({
        'mend the cart': [
          write('PLAN.md', 'Mend it.\n'),
          together(task('general', 'Fix the discount.'), task('explore', 'Who calls it?')),
          say('The discount is mended.'),
        ],
        'Fix the discount.': [bash(check), FIX_CART, say('It divides by 100 now.')],
        'Who calls it?': [call('read', { path: 'PLAN.md' }), say('Only the test calls it.')],
      }),
      { files: { 'check.sh': 'grep -q "/ 100;" src/cart.js || { echo "Error: bad discount"; exit 1; }\n' } },
    );
    const pull = world.repository.openPullRequest({
      files: { 'src/cart.js': WORKING_CART.replace('/ 100', '/ 10') },
    });
    pull.comment('/muster mend the cart');
    const { body } = await world.result(pull);

    const requests = world.model.requests;
    expect(toolOutputs(requests.findLast(isAbout('Who calls it?')))).toEqual(['1\tMend it.']);
    expect(requests.find(isAbout('Fix the discount.'))!.tools).not.toContain('task');
    expect(toolOutputs(requests.findLast(isAbout('mend the cart'))).slice(1)).toEqual([
      expect.stringMatching(
        /^It divides.*Merged into your files, 1 file changed, \+1 −1: src\/cart\.js.*Proof/s,
      ),
      expect.stringMatching(/^Only the test calls it\./),
    ]);
    expect(body).toMatch(/\*\*Orchestrator\*\* has a proved change/);
    expect(body).toMatch(
      /> <details><summary><b>General<\/b>.*sonnet.*\$0\.\d+ of.*divides by 100.*approved/s,
    );
    expect(body).toMatch(/> <details><summary><b>Explorer<\/b>.*haiku/);

    const branches = world.repository.branches().filter((name) => name.startsWith('muster/'));
    expect(branches).toHaveLength(1);
    expect(['src/cart.js', 'PLAN.md'].map((path) => world.repository.file(path, branches[0]))).toEqual([
      WORKING_CART,
      'Mend it.\n',
    ]);
  });

  it('asks once before a reader starts a writer, passes on a child’s question, and outlasts restarts', async () => {
    const world = await openWorld(
      cast({
        'write it up': [
          together(task('writer', 'Write A.'), task('writer', 'Write B.')),
          say('Both written.'),
        ],
        'Write A.': [call('question', { question: 'Which colour?' }), write('A.md', 'A\n'), say('Wrote A.')],
        'Write B.': [write('B.md', 'B\n'), say('Wrote B.')],
      }),
      QUICK,
    );
    const issue = world.repository.openIssue({ body: '@reader write it up' });
    expect((await world.said(issue, 'needs approval')).body).toContain('can edit files and create files');
    await world.restart();
    issue.comment('/muster approve');
    await world.said(issue, 'Which colour?');
    await world.restart();
    issue.comment('Blue.');

    expect((await world.result(issue)).body).toContain('2 files changed');
    expect(issue.botComments().filter(({ body }) => body.includes('needs approval'))).toHaveLength(1);
    expect(toolOutputs(world.model.requests.findLast(isAbout('Write A.')))[0]).toContain('Blue.');
    expect(world.model.requests.filter(isAbout('write it up'))).toHaveLength(2);
  });

  it('ends a stopped parent while other runs hold every place, and keeps its children’s work', async () => {
    const gate = Promise.withResolvers<void>();
    const held: Script = () => gate.promise.then(() => say('Wrote A.'));
    const world = await openWorld(
      cast({
        'split it': [together(task('writer', 'Write A.'), task('writer', 'Write B.'))],
        'Write A.': [write('A.md', 'A\n'), held],
        'Write B.': [hang],
        'hold on': [hang],
      }),
      { files, settings: 'review: false\nparallel: 1\n', operator: 'runs_at_once: 1\n' },
    );
    const seen = (words: string) => world.model.requests.filter(isAbout(words)).length;
    const issue = world.repository.openIssue({ body: '@lead split it' });
    await vi.waitUntil(() => seen('Write A.') === 2, 30_000);
    world.repository.openIssue({ body: '@explorer hold on' });
    await vi.waitUntil(async () => (await world.runs()).length === 2, 30_000);
    gate.resolve();
    await vi.waitUntil(() => seen('hold on') === 1, 30_000);

    issue.comment('/muster stop');
    const { body } = await world.result(issue);
    expect(body).toMatch(/\*\*Lead\*\* was stopped.*Wrote A\..*<b>writer<\/b> was stopped.*1 file changed/is);
    expect(seen('Write B.')).toBe(0);
  });

  it('posts the children’s reports when their parent fails, and fans out on its own model for ultra', async () => {
    const world = await openWorld(
      cast({
        'audit it': [
          together(task('explorer', 'Read the cart.', { thinking_level: 'minimal' })),
          { status: 400, error: 'Refused' },
        ],
        'Read the cart.': [say('The cart is sound.')],
      }),
      QUICK,
    );
    const issue = world.repository.openIssue({ body: '/muster --thinking ultra audit it' });
    expect((await world.result(issue)).body).toMatch(
      /could not finish.*The cart is sound\..*thinking minimal/s,
    );
    const [parent, child] = world.model.requests;
    expect(parent!.system).toContain('fan out');
    expect(child!.system).not.toContain('fan out');
    expect(child!.model).toBe(parent!.model);
  });
});
