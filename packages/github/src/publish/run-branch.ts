import { type Change, messageOf, MusterError, parentsOf, type RunState } from '@muster/events';
import { openSite } from '@muster/lifecycle';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { isFinal, isRefusal } from '../client.ts';
import { findTip } from '../git.ts';
import { address, type Origin, type Repo, repositoryKey } from '../origin.ts';
import { createCommit } from './commit.ts';
import { write, writeInTurn } from './outbox.ts';
import { wordingOf } from './wording.ts';

/** Puts a change on the run's own branch. A refusal is a result too: the comment then carries the patch. */
export async function publishBranch(
  bot: Bot,
  origin: Origin,
  state: RunState,
  change: Change,
): Promise<Publication['branch']> {
  const { spec } = state;
  const { repo } = origin.thread;
  try {
    const { repository } = await openSite(bot.host, state);
    const wording = await wordingOf(bot, state, origin);
    const commit = await createCommit(bot, repo, repository, {
      ...wording,
      change,
      parents: parentsOf(state, change),
      // An App's push starts workflows that hold secrets, and nobody has approved this code yet.
      message: `${wording.message}\n\n[skip ci]`,
    });
    await moveRunBranch(bot, repo, spec.branch, commit);
    return { commit };
  } catch (error) {
    if (isFinal(error)) return { problem: messageOf(error) };
    throw error;
  }
}

export async function moveRunBranch(bot: Bot, repo: Repo, branch: string, sha: string): Promise<void> {
  const { tip, isOurs } = await inspect(bot, repo, branch);
  if (tip === sha) return;
  if (tip && !isOurs)
    throw new MusterError(`Someone has pushed to ${branch}, and Muster will not overwrite their commits.`);

  // Both count as ours until the move is known to have happened.
  await bot.books.branches.set(keyOf(repo, branch), [sha, ...(tip ? [tip] : [])]);
  await writeInTurn<unknown>(
    bot,
    { repo, priority: 'result', subject: `branch/${branch}/${sha}` },
    ({ rest: { git } }) =>
      tip
        ? git.updateRef({ ...address(repo), ref: `heads/${branch}`, sha, force: true })
        : git.createRef({ ...address(repo), ref: `refs/heads/${branch}`, sha }),
  );
}

/** A branch that someone else has pushed to, or that a rule protects, is left. */
export async function deleteRunBranch(bot: Bot, repo: Repo, branch: string): Promise<void> {
  const { isOurs } = await inspect(bot, repo, branch);
  try {
    if (isOurs)
      await write(bot, repo, 'result', ({ rest }) =>
        rest.git.deleteRef({ ...address(repo), ref: `heads/${branch}` }),
      );
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  await bot.books.branches.delete(keyOf(repo, branch));
}

async function inspect(bot: Bot, repo: Repo, branch: string): Promise<{ tip?: string; isOurs: boolean }> {
  const tip = await findTip(bot.app.client(repo.installation), repo, branch);
  const ours = (await bot.books.branches.get(keyOf(repo, branch))) ?? [];
  return { tip, isOurs: tip !== undefined && ours.includes(tip) };
}

function keyOf(repo: Repo, branch: string): string {
  return `${repositoryKey(repo)}/${branch}`;
}
