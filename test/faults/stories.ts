import { expect } from 'vitest';
import type { Script, Turn } from '../models/scripted-model.ts';
import { task, together, toolOutputs } from '../support/casts.ts';
import { APPROVE, bash, call, edit, isReview, read, say, write } from '../support/scripts.ts';
import { proposal, role, speaker } from '../support/teams.ts';
import type { Cluster, Repository, Thread } from './cluster.ts';
import { persistently, RED_JOB } from './till.ts';

/** What a maintainer does in one thread. It gives that thread, and what must be true of it once all is quiet. */
type Story = (
  cluster: Cluster,
  repository: Repository,
  tag: string,
) => Promise<{ thread: Thread; verify: () => void }>;

/** Only its output has a price, so its bill is easy to add up. */
export const DEAR_MICROS_A_TOKEN = 10;
export const OWNERS = ['north', 'south', 'east', 'west'];
export const OPERATOR = `owners: [${OWNERS.join(', ')}]
max_cost: 10
team_cost: 25
daily_cost: 100
prices:
  anthropic/dear: { input: 0, output: ${DEAR_MICROS_A_TOKEN}, context: 1000000 }
`;

async function apply({ said }: Cluster, thread: Thread) {
  const result = await said(thread, '[receipt]');
  result.tick('Apply');
  await said(thread, '**Applied**');
  return result;
}

function fixing(
  breakIt: (repository: Repository) => ReturnType<Repository['openPullRequest']>,
  path: string,
): Story {
  return async (cluster, repository, tag) => {
    const pull = breakIt(repository);
    const broken = pull.headSha;
    pull.addJob(RED_JOB);
    pull.comment(`@debugger ${tag}`);
    const result = await apply(cluster, pull);
    const verify = () => {
      expect(result.body).toMatch(/✅ \*\*Proof.*approved/s);
      expect(pull.file(path)).toMatch(/180\n/);
      expect(repository.commits(pull.branch)[0]!.parents[0]).toBe(broken);
      expect(repository.branches().filter((name) => name.startsWith('muster/'))).toEqual([]);
    };
    return { thread: pull, verify };
  };
}

function expectOnePullRequest(repository: Repository, paths: string[]) {
  const pulls = repository.pullRequests();
  expect(pulls.map((pull) => paths.map((path) => pull.file(path)))).toEqual([
    paths.map((path) => `${path}\n`),
  ]);
  expect(repository.commits(pulls[0]!.branch)[0]!.parents).toEqual([repository.head()]);
}

export const STORIES: Record<string, Story> = {
  fix: fixing((repository) => repository.openPullRequest({ files: { 'total.sh': 'echo 18\n' } }), 'total.sh'),

  async team(cluster, repository, tag) {
    const issue = repository.openIssue();
    issue.comment(`/team ${tag}`);
    const card = await cluster.said(issue, 'Proposed team');
    // A yes that was written over before it was read is not guessed at. The person sees an empty box, and ticks again.
    await cluster.until(() => {
      if (card.body.includes('[ ] **Accept')) card.tick('Accept');
      return issue.botComment('specialists done') ?? issue.botComment('[receipt]');
    });
    await apply(cluster, issue);
    return { thread: issue, verify: () => expectOnePullRequest(repository, ['ant', 'bee', 'cow']) };
  },

  /** Only the merge with the base fails, so the run works on a commit that GitHub does not have. */
  merge: fixing((repository) => {
    const pull = repository.openPullRequest({ files: { rate: '18\n' } });
    repository.push({ 'total.sh': 'cat rate\n' });
    return pull;
  }, 'rate'),

  async delegate(cluster, repository, tag) {
    const issue = repository.openIssue();
    issue.comment(`@lead ${tag}`);
    await apply(cluster, issue);
    return { thread: issue, verify: () => expectOnePullRequest(repository, ['plan', 'left', 'right']) };
  },

  async ask({ said }, repository, tag) {
    const issue = repository.openIssue();
    issue.comment(`@writer ${tag}`);
    await said(issue, '\n\nWhich colour?');
    issue.comment('@writer Blue');
    await said(issue, '\n\nWhich shape?');
    issue.comment('Square');
    const result = await said(issue, '[receipt]');
    return { thread: issue, verify: () => expect(result.body).toMatch(/I heard.*Blue.*and then.*Square/s) };
  },

  async spend({ said }, repository, tag) {
    const issue = repository.openIssue();
    issue.comment(`@writer --model anthropic/dear --budget 0.50 ${tag}`);
    const result = await said(issue, '[receipt]');
    return { thread: issue, verify: () => expect(result.body).toContain('could have passed') };
  },
};

const writing = (path: string) => [write(path, `${path}\n`), say(`Wrote ${path}.`)];
const roomy = { max_cost: 3 };

/** By the last story or part that a conversation's first message names. */
const PARTS: Record<string, (tag: string) => (Turn | Script)[]> = {
  fix: () => [edit('total.sh', 'echo 18', 'echo 180'), bash('sh check.sh'), say('A zero was lost.')],
  merge: () => [edit('rate', '18', '180'), bash('sh check.sh'), say('A zero was lost.')],
  team: () => [
    proposal([role('ant', roomy), role('bee', roomy), role('cow', { ...roomy, after: ['ant', 'bee'] })]),
  ],
  delegate: (tag) => [
    write('plan', 'plan\n'),
    together(
      task('writer', tag.replace('delegate', 'left')),
      task('writer', tag.replace('delegate', 'right')),
    ),
    say('Both are written.'),
  ],
  left: () => writing('left'),
  right: () => writing('right'),
  ask: () => [
    call('question', { question: 'Which colour?' }),
    call('question', { question: 'Which shape?' }),
    (request) => say(`I heard ${toolOutputs(request).join(' and then ')}`),
  ],
  spend: () => [
    ({ turn, maxOutputTokens, mayCallTools }) => ({
      ...(mayCallTools ? read(`missing-${turn}`) : say('Spent.')),
      usage: { output: maxOutputTokens },
    }),
  ],
};

export const storyteller: Script = (request) => {
  if (isReview(request)) return APPROVE;
  const name = speaker(request);
  if (name !== 'other' && name !== 'planner') return persistently(writing(name))(request);
  const [tag, part] = [...request.messages[0]!.text.matchAll(/story-(\w+)-\d+/g)].at(-1)!;
  return persistently(PARTS[part!]!(tag))(request);
};
