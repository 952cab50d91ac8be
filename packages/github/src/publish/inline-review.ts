import type { RunState } from '@muster/events';
import { type Bot, loginOf } from '../bot.ts';
import { unlessRefused } from '../client.ts';
import { address } from '../origin.ts';
import { spansShown } from '../views/hunks.ts';
import { inlineComments } from '../views/inline-review.ts';
import { findingsIn } from '../views/findings.ts';
import { nameOf } from '../views/markup.ts';
import type { Scene } from '../views/scene.ts';
import { writeInTurn } from './outbox.ts';

/** Posts a run's inline comments as one review, and says how many it has. Muster only ever comments: it never approves. */
export async function publishInlineReview(bot: Bot, state: RunState, { origin }: Scene): Promise<number> {
  const { repo, number, inlineRoot } = origin.thread;
  const { commit, base, fork } = state.spec.source;
  const hasAny = state.result?.change ? fork : !inlineRoot && findingsIn(state).some(({ isLed }) => isLed);
  if (!base || !hasAny || state.start?.commit !== commit) return 0;

  const { repository } = await bot.host.open(state.spec);
  const forkPoint = await repository.mergeBase(base, commit);
  const shown = forkPoint ? await repository.changeBetween(forkPoint, commit).then(spansShown, () => []) : [];
  const wanted = inlineComments(state, shown);
  if (wanted.length === 0) return 0;

  // Neither a second run nor a retry says the same thing twice.
  const client = bot.app.client(repo.installation);
  const pull = { ...address(repo), pull_number: number };
  const said = await client.paginate(client.rest.pulls.listReviewComments, { ...pull, per_page: 100 });
  // A deleted account comes as null, whatever the types say.
  const isSaid = (path: string, body: string): boolean =>
    said.some(
      (other) => other.user?.login === loginOf(bot.app) && other.path === path && other.body === body,
    );
  const comments = wanted
    .filter(({ path, body }) => !isSaid(path, body))
    .map(({ path, line, endLine, body }) => ({
      path,
      body,
      line: endLine,
      side: 'RIGHT',
      ...(line < endLine && { start_line: line, start_side: 'RIGHT' }),
    }));
  if (comments.length === 0) return wanted.length;

  const review = {
    ...pull,
    commit_id: commit,
    event: 'COMMENT',
    body: `From ${nameOf(state)}.`,
    comments,
  } as const;
  const posted = await unlessRefused(
    writeInTurn(bot, { repo, priority: 'result', subject: `review/${state.id}` }, ({ rest }) =>
      rest.pulls.createReview(review),
    ),
  );
  return posted ? wanted.length : 0;
}
