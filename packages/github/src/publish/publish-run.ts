import { galleryOf, holdsForkCode, runsOf, type RunState, type RunTree } from '@muster/events';
import type { JobAttempt } from '@muster/store';
import type { Bot } from '../bot.ts';
import { isFinal, unlessRefused } from '../client.ts';
import { currentOrigin } from '../current-origin.ts';
import { job, Later } from '../jobs.ts';
import { needsParcel, wrapParcel } from '../parcel.ts';
import { isOnlyProposed, publishTeam } from '../team/publish-team.ts';
import { teamProgress } from '../team/status.ts';
import { progressComment } from '../views/progress.ts';
import { questionComment } from '../views/question.ts';
import { resultComment } from '../views/result.ts';
import type { Scene } from '../views/scene.ts';
import { ensureComment } from './comment.ts';
import { publishInlineReview } from './inline-review.ts';
import { watchReactions } from './watch-reactions.ts';
import { publishPictures } from './pictures.ts';
import { updatePublication } from './publication.ts';
import { ensureReceipt } from './receipt.ts';
import { publishBranch } from './run-branch.ts';
import { warnOfSpending } from './spending-warning.ts';

const SHORTEST_GAP_MS = 1000;
const LONGEST_GAP_MS = 30_000;
const TRIM_DELAY_MS = 60_000;

/** Brings GitHub in line with a run's log. It is the same whatever happened last, so it is safe to repeat or skip. */
export async function publishRun(bot: Bot, { key: runId }: JobAttempt): Promise<void> {
  const tree = await bot.lifecycle.tree(runId);
  const scene: Scene = {
    origin: await currentOrigin(bot.books, tree.state.spec),
    publication: (await bot.books.publications.get(runId)) ?? {},
    dashboardUrl: bot.app.dashboardUrl,
  };
  if (tree.state.spec.role === 'team') await publishTeam(bot, tree, scene);
  if (isOnlyProposed(tree.state)) return publishQuestions(bot, tree, scene);
  const departure = await bot.books.departures.get(String(scene.origin.thread.repo.id));
  if (departure?.reason === 'removed') return;
  await (tree.state.result ? publishResult(bot, tree, scene) : publishProgress(bot, tree, scene));
}

async function publishProgress(bot: Bot, tree: RunTree, scene: Scene): Promise<void> {
  const { state } = tree;
  await publishQuestions(bot, tree, scene);

  // Edits thin out as a run goes on, so that a long one does not use up its installation's allowance.
  const { writtenAt = 0 } = (await bot.books.comments.get(commentKey(state))) ?? {};
  const gapMs = Math.min(
    SHORTEST_GAP_MS + (writtenAt - (state.team?.acceptance?.at ?? state.queuedAt)) / 10,
    LONGEST_GAP_MS,
  );
  const waitMs = writtenAt + gapMs - Date.now();
  if (waitMs > 0) throw new Later(Math.ceil(waitMs));
  // Progress can be done without. Noting the attempt keeps a locked thread from being tried at every step.
  if (
    !(await unlessRefused(
      showRun(bot, state, scene, state.team ? teamProgress(tree, scene) : progressComment(tree)),
    ))
  )
    await bot.books.comments.update(commentKey(state), (known) => ({ ...known, writtenAt: Date.now() }));
}

async function publishResult(bot: Bot, tree: RunTree, scene: Scene): Promise<void> {
  const { state } = tree;
  const change = state.result?.change;
  if (change && !scene.publication.branch && !holdsForkCode(state) && !state.supersededBy) {
    const branch = await publishBranch(bot, scene.origin, state, change);
    scene.publication = await updatePublication(bot, state.id, { branch });
  }
  if (state.decision && !state.decision.outcome) await bot.engine.store.queue.send([job('decide', state.id)]);

  const gallery = galleryOf(tree);
  if (gallery.length > 0 && !scene.publication.pictures) {
    const pictures = await publishPictures(bot, scene.origin.thread.repo, state.id, gallery);
    scene.publication = await updatePublication(bot, state.id, { pictures });
  }
  if (scene.publication.inlineComments === undefined) {
    // The report says the same, so nothing that goes wrong with these may hold it up for good.
    const inlineComments = await publishInlineReview(bot, state, scene).catch((error: unknown) =>
      isFinal(error) ? 0 : Promise.reject(error),
    );
    scene.publication = await updatePublication(bot, state.id, { inlineComments });
    const { reason, costUsd } = state.result ?? {};
    bot.app.log.info({ run: state.id, agent: state.spec.agent.name, reason, costUsd }, 'A run has ended.');
  }
  await bot.engine.store.queue.send([job('trim', state.spec.thread, TRIM_DELAY_MS)]);
  if (needsParcel(state))
    scene.parcel = wrapParcel(state, scene.origin.thread, await commentIdOf(bot, tree, scene));
  scene.publication.receipt = await ensureReceipt(bot, tree, scene);
  await showRun(bot, state, scene, resultComment(tree, scene));
  await publishQuestions(bot, tree, scene);
  await warnOfSpending(bot, state.spec, scene.origin.thread);
}

/** A quick run may end before it has a comment. */
async function commentIdOf(bot: Bot, tree: RunTree, scene: Scene): Promise<number> {
  const known = await bot.books.comments.get(commentKey(tree.state));
  return (known?.posted ?? (await showRun(bot, tree.state, scene, resultComment(tree, scene)))).id;
}

function showRun(bot: Bot, state: RunState, { origin }: Scene, body: string): Promise<{ id: number }> {
  const priority = state.result ? 'result' : 'progress';
  return ensureComment(bot, {
    key: commentKey(state),
    thread: origin.thread,
    body,
    priority,
    card: { runId: state.id },
  });
}

/** Each has a comment of its own: a new comment notifies, and a reaction to it can mean only one thing. */
async function publishQuestions(bot: Bot, tree: RunTree, scene: Scene): Promise<void> {
  const { thread } = scene.origin;
  for (const state of runsOf(tree)) {
    for (const asked of state.questions) {
      const card = { runId: state.id, callId: asked.question.callId };
      const key = `question/${card.runId}/${card.callId}`;
      const isOpen = !asked.answer && !state.result;
      if (!isOpen && !(await bot.books.comments.get(key))) continue;

      const body = questionComment(state, asked, tree.state.spec.requestedBy);
      const { nodeId } = await ensureComment(bot, { key, thread, body, priority: 'result', card });
      if (isOpen) await watchReactions(bot, { card: { ...card, key }, thread, nodeId });
    }
  }
}

function commentKey({ id }: RunState): string {
  return `run/${id}`;
}
