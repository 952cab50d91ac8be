import { type Change, mergeParents, MusterError, type Proof, type RunState, shortSha } from '@muster/events';
import { carryOver, openSite } from '@muster/lifecycle';
import type { Merged } from '@muster/workspace';
import type { Bot } from '../bot.ts';
import { isRefusal } from '../client.ts';
import { mirrorWith, tipOf } from '../git.ts';
import { address, type Origin } from '../origin.ts';
import { pullRequestBody } from '../views/pull-request.ts';
import { createCommit } from './commit.ts';
import { write, writeInTurn } from './outbox.ts';
import { updatePublication } from './publication.ts';
import { moveRunBranch } from './run-branch.ts';
import { wordingOf } from './wording.ts';

interface Application {
  state: RunState;
  origin: Origin;
  change: Change;
  signal: AbortSignal;
}

/** One signed commit on the pull request's current head, never by force. */
export async function applyToPullRequest(
  bot: Bot,
  application: Application,
): Promise<{ commit: string; proof?: Proof }> {
  const { state, origin } = application;
  const { repo, number } = origin.thread;
  const client = bot.app.client(repo.installation);
  const { data: pull } = await client.rest.pulls.get({ ...address(repo), pull_number: number });
  // One that was merged or closed just after an earlier attempt may have lost its branch.
  const head = pull.state === 'open' ? await tipOf(client, repo, pull.head.ref) : pull.head.sha;
  const { repository } = await openSite(bot.host, state);
  await mirrorWith(bot.engine, bot.app, repo, [head]);
  const { applying } = (await bot.books.publications.get(state.id)) ?? {};
  if (
    applying &&
    (await repository.mergeBase(applying.commit, head).catch(() => undefined)) === applying.commit
  ) {
    return applying;
  }
  if (pull.state !== 'open')
    throw new MusterError('This pull request is closed. Reopen it, then apply again.');

  // A fix that was needed only once merged brings that merge with it, or it would break the branch alone.
  const [, base] = mergeParents(state.diagnosis) ?? [];
  const onto = base ? unconflicted(await repository.merge(head, base), head) : head;
  const { change, proof } = await changeOn(bot, application, onto, head);
  const parents: [string, ...string[]] = base ? [head, base] : [head];
  const commit = await createCommit(bot, repo, repository, {
    change,
    parents,
    ...(await wordingOf(bot, state, origin)),
  });

  await updatePublication(bot, state.id, { applying: { commit, proof } });
  try {
    await write(bot, repo, 'result', ({ rest }) =>
      rest.git.updateRef({ ...address(repo), ref: `heads/${pull.head.ref}`, sha: commit, force: false }),
    );
  } catch (error) {
    const hasMovedAgain = isRefusal(error) && (await tipOf(client, repo, pull.head.ref)) !== head;
    if (hasMovedAgain) return applyToPullRequest(bot, application);
    throw error;
  }
  return { commit, proof };
}

/** For an issue, or a fault that is the base branch's. The run's branch loses its `[skip ci]` and becomes the head. */
export async function openPullRequest(
  bot: Bot,
  { state, origin, change }: Application,
): Promise<{ pullRequest: number }> {
  const { repo } = origin.thread;
  const { branch } = state.spec;
  const client = bot.app.client(repo.installation);
  const { data: pulls } = await client.rest.pulls.list({
    ...address(repo),
    head: `${repo.owner}:${branch}`,
    state: 'all',
  });
  const { applying } = (await bot.books.publications.get(state.id)) ?? {};
  const opened = pulls.find(({ head }) => head.sha === applying?.commit);
  if (opened) return { pullRequest: opened.number };

  const { repository } = await openSite(bot.host, state);
  const wording = await wordingOf(bot, state, origin);
  const commit =
    applying?.commit ??
    (await createCommit(bot, repo, repository, {
      change,
      parents: [change.base],
      ...wording,
    }));
  await updatePublication(bot, state.id, { applying: { commit } });
  await moveRunBranch(bot, repo, branch, commit);
  const existing = pulls.find((pull) => pull.state === 'open');
  if (existing) return { pullRequest: existing.number };

  const created = await writeInTurn(
    bot,
    { repo, priority: 'result', subject: `pull/${branch}` },
    ({ rest }) =>
      rest.pulls.create({
        ...address(repo),
        head: branch,
        base: origin.pull?.baseBranch ?? repo.defaultBranch,
        title: wording.message.split('\n', 1).join(''),
        body: pullRequestBody(state, { origin, publication: {} }),
      }),
  );
  return { pullRequest: created.data.number };
}

async function changeOn(
  bot: Bot,
  { state, change, signal }: Application,
  onto: string,
  head: string,
): Promise<{ change: Change; proof?: Proof }> {
  if (onto === change.base) return { change };
  const site = await openSite(bot.host, state);
  const carried = unconflicted(await carryOver({ state, site, signal }, change, onto), head);
  if (carried.change.files.length === 0)
    throw new MusterError(`The branch already has this change, as of ${shortSha(head)}.`);
  return carried;
}

function unconflicted<Result>(outcome: Merged<Result>, head: string): Result {
  if ('merged' in outcome) return outcome.merged;
  throw new MusterError(
    `The branch has moved to ${shortSha(head)}, which conflicts with this change in ${outcome.conflicts.slice(0, 10).join(', ')}. Nothing was pushed. Call the agent again to redo the change on the new head.`,
  );
}
