import { isDeepStrictEqual } from 'node:util';
import { DAY_MS, MINUTE_MS } from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { currentOrigin } from '../current-origin.ts';
import { job, Later } from '../jobs.ts';
import { type Repo, repositoryKey } from '../origin.ts';
import { publishAgain, updatePublication } from '../publish/publication.ts';
import { type CiOutcome, readCiOutcome } from './outcome.ts';

/** CI is given this long to start before its silence is reported. */
const GRACE_MS = 10 * MINUTE_MS;
const FOLLOWED_FOR_MS = DAY_MS;

/** From now on, the run's comment and receipt say what CI makes of this commit. */
export async function startFollowing(
  bot: Bot,
  repo: Repo,
  runId: string,
  { commit, beingRerun = [] }: { commit: string; beingRerun?: number[] },
): Promise<void> {
  await updatePublication(bot, runId, { ci: { commit, beingRerun, since: Date.now() } });
  await bot.books.followed.set(`${commitKey(repo, commit)}${runId}`, runId, [job('follow', runId)]);
}

/** A check has ended, so whoever follows its commit looks now rather than at their next turn. */
export async function hurryFollowers({ books, engine }: Bot, repo: Repo, commit: string): Promise<void> {
  const followers = await books.followed.list(commitKey(repo, commit));
  if (followers.length > 0) await engine.store.queue.send(followers.map(({ value }) => job('follow', value)));
}

/** Looks less and less often, and goes on after a verdict: a commit status sends no webhook, and a job can be rerun. */
export async function followCi(bot: Bot, { key: runId }: JobAttempt): Promise<void> {
  const [state, publication] = await Promise.all([
    bot.lifecycle.find(runId),
    bot.books.publications.get(runId),
  ]);
  const ci = publication?.ci;
  if (!state || !ci) return;

  const { repo } = (await currentOrigin(bot.books, state.spec)).thread;
  const ageMs = Date.now() - ci.since;
  const found = await readCiOutcome(bot.app.client(repo.installation), repo, {
    ...ci,
    ourSlug: bot.app.slug,
  });
  const outcome = outcomeAfter(ageMs, found);
  if (!isDeepStrictEqual(outcome, ci.outcome)) {
    // An Apply may have moved on to another commit meanwhile.
    await bot.books.publications.update(runId, (known) =>
      known?.ci?.since === ci.since ? { ...known, ci: { ...ci, outcome } } : { ...known },
    );
  }
  await publishAgain(bot, runId);

  if (ageMs < FOLLOWED_FOR_MS) throw new Later(Math.max(MINUTE_MS, Math.round(ageMs / 2)));
  await bot.books.followed.delete(`${commitKey(repo, ci.commit)}${runId}`);
}

/** Undefined while there is only waiting to report. */
export function outcomeAfter(ageMs: number, found: CiOutcome): CiOutcome | undefined {
  if (found.status === 'silent') return ageMs < GRACE_MS ? undefined : found;
  if (found.status !== 'running') return found;
  return ageMs < FOLLOWED_FOR_MS ? undefined : { ...found, status: 'unfinished' };
}

function commitKey(repo: Repo, commit: string): string {
  return `${repositoryKey(repo)}/${commit}/`;
}
