import { expect, it } from 'vitest';
import type { Script, SeenRequest } from '../models/scripted-model.ts';
import { together, toolOutputs } from '../support/casts.ts';
import { playing, say, write } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const pair = (input: object) => ({ tool: 'pair', input });
const isTwin = ({ system }: SeenRequest) => system.startsWith('You are a peer');
const withTwin =
  (agent: Script): Script =>
  (request) =>
    isTwin(request) ? say(`Answer ${request.turn + 1}.`) : agent(request);

it('a twin has one conversation with people and agents, on each caller’s model, until it is reset', async () => {
  const orchestrator = playing([
    write('PLAN.md', 'Redis.\n'),
    together(pair({ name: 'Critic', message: 'Second?' })),
    say('Done.'),
  ]);
  const world = await openWorld(withTwin(orchestrator), { settings: 'review: false\n' });
  const issue = world.repository.openIssue({ body: '/twin critic (wary: doubts every claim): First?' });
  expect((await world.result(issue)).body).toMatch(/\*\*Twin critic\*\* finished.*Answer 1\./s);
  issue.comment('/muster plan it');
  expect((await world.result(issue, 2)).body).toContain('Answer 2.');
  await world.restart();
  issue.comment('/twin critic: Third?');
  const third = await world.result(issue, 3);
  expect(third.body).toContain('Answer 3.');
  expect(third.body).not.toContain('Apply');

  const turns = world.model.requests.filter(isTwin);
  expect(turns.map(({ model }) => /sonnet|opus/.exec(model)![0])).toEqual(['sonnet', 'opus', 'sonnet']);
  expect(turns[2]!.tools).toEqual(['read', 'glob', 'grep']);
  expect(turns[2]!.system).toContain('wary: doubts every claim');

  issue.comment('/twin critic: reset');
  await world.said(issue, 'has forgotten');
  issue.comment('/twin critic: Fourth?\n/twin friend: Hello?');
  for (const nth of [4, 5]) expect((await world.result(issue, nth)).body).toContain('Answer 1.');
  const elsewhere = world.repository.openIssue({ body: '/twin critic: Hello?' });
  expect((await world.result(elsewhere)).body).toContain('Answer 1.');
});

it('pair takes one message at a time, lasts into a follow-up, and resets', async () => {
  const asking = (message: string, more = {}) => pair({ name: 'critic', message, ...more });
  const project = await openProject(
    withTwin(
      playing([
        together(asking('First?'), asking('Too soon?'), pair({ name: '../x', message: 'Hello?' })),
        say('Done.'),
        together(asking('Second?')),
        together(asking('Anew?', { reset: true })),
        say('Done.'),
      ]),
    ),
  );
  const { state } = await project.run({ agent: 'orchestrator' });
  await project.run({ agent: 'orchestrator', resume: state.id, model: 'fast' });
  expect(toolOutputs(project.model.requests.at(-1))).toEqual([
    'Answer 1.',
    expect.stringContaining('still answering'),
    expect.stringContaining('A twin’s name'),
    'Answer 2.',
    'Answer 1.',
  ]);
  expect(project.model.requests.findLast(isTwin)!.model).toContain('haiku');
});
