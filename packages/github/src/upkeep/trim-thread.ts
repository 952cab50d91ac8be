import type { RunState } from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { currentOrigin } from '../current-origin.ts';
import { Later } from '../jobs.ts';
import { address, type Repo, repositoryKey } from '../origin.ts';
import { deletePictures } from '../publish/pictures.ts';
import { publishAgain, updatePublication } from '../publish/publication.ts';
import { deleteRunBranch } from '../publish/run-branch.ts';

/** Trims a thread's step detail and deletes its old run branches and pictures, and comes back when the next run is old. */
export async function trimThread(bot: Bot, { key: thread }: JobAttempt): Promise<void> {
  const { expired, nextMs } = await bot.lifecycle.trim(thread);
  for (const state of expired) {
    await retireBranch(bot, state, expired);
    await retirePictures(bot, state);
  }
  if (nextMs !== undefined) throw new Later(nextMs);
}

/** The change stays in the log, so Apply still works and Keep makes the branch again. */
async function retireBranch(bot: Bot, state: RunState, expired: RunState[]): Promise<void> {
  const { spec, decision, supersededBy } = state;
  const { repo } = (await currentOrigin(bot.books, spec)).thread;
  if (!(await bot.books.branches.get(`${repositoryKey(repo)}/${spec.branch}`))) return;

  const heir = supersededBy ? await bot.lifecycle.find(supersededBy) : undefined;
  const wasKept = expired.some((run) => run.spec.branch === spec.branch && run.decision?.kind === 'keep');
  if (decision || wasKept || heir?.spec.branch === spec.branch) return;
  if (await hasOpenPullRequest(bot, repo, spec.branch)) return;

  // Noted first, since the branch's record is what brings a retry this far.
  await updatePublication(bot, state.id, { branch: {} });
  await publishAgain(bot, state.id);
  await deleteRunBranch(bot, repo, spec.branch);
}

/** Only those of a change that nobody took. Any others, such as a chart, are part of a report, and stay with it. */
async function retirePictures(bot: Bot, { id, spec, result, decision }: RunState): Promise<void> {
  if (!result?.change || (decision && decision.kind !== 'discard')) return;
  const { pictures } = (await bot.books.publications.get(id)) ?? {};
  if (typeof pictures !== 'object' || 'problem' in pictures) return;

  await deletePictures(bot, (await currentOrigin(bot.books, spec)).thread.repo, id);
  await updatePublication(bot, id, { pictures: 'expired' });
  await publishAgain(bot, id);
}

/** Deleting its branch would close it. */
async function hasOpenPullRequest({ app }: Bot, repo: Repo, branch: string): Promise<boolean> {
  const request = { ...address(repo), head: `${repo.owner}:${branch}`, state: 'open' } as const;
  return (await app.client(repo.installation).rest.pulls.list(request)).data.length > 0;
}
