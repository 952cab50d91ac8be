import { holdsForkCode, latestRevision, openRevision, type RunState, type RunTree } from '@muster/events';
import { writersOf } from '@muster/team-planner';
import type { Bot } from '../bot.ts';
import { currentOrigin } from '../current-origin.ts';
import { ensureComment, forgetBody } from '../publish/comment.ts';
import { updatePublication } from '../publish/publication.ts';
import { ensureReceipt } from '../publish/receipt.ts';
import { deleteRunBranch, publishBranch } from '../publish/run-branch.ts';
import { watchReactions } from '../publish/watch-reactions.ts';
import type { Scene } from '../views/scene.ts';
import { teamCard } from './card.ts';
import { heedCard, rosterKey } from './heed-card.ts';

/** Whether the card is all that there is to show. A team that could not be planned has a result instead. */
export function isOnlyProposed(state: RunState): boolean {
  return (
    state.spec.role === 'team' &&
    !state.team?.acceptance &&
    (!state.result || latestRevision(state) !== undefined)
  );
}

/** What a team has on GitHub besides what any run has: its card, and a branch for each writer. */
export async function publishTeam(bot: Bot, tree: RunTree, scene: Scene): Promise<void> {
  if (isOnlyProposed(tree.state) && tree.state.result)
    scene.publication.receipt = await ensureReceipt(bot, tree, scene);
  // A retry goes on under the card that was accepted.
  if (!tree.state.spec.follows) await publishCard(bot, tree, scene);
  scene.branches = await publishBranches(bot, tree, scene);
}

async function publishCard(
  bot: Bot,
  seen: RunTree,
  { origin: { thread }, publication }: Scene,
): Promise<void> {
  const { id } = seen.state;
  // An edit is taken in before it is written over, whatever became of its webhook.
  const found = await heedCard(bot, seen.state);
  if (found === 'ticked') return;
  if (found === 'edited') await forgetBody(bot, rosterKey(id));

  const tree = openRevision(seen.state) ? await bot.lifecycle.tree(id) : seen;
  const body = teamCard(tree, publication.receipt?.url);
  if (!body) return;
  const key = rosterKey(id);
  const card = { runId: id, isRoster: true };
  const { nodeId } = await ensureComment(bot, { key, thread, body, priority: 'result', card });
  const revision = openRevision(tree.state)?.number;
  if (revision) await watchReactions(bot, { card: { ...card, key }, thread, nodeId, revision });
}

/** Gives the names of the branches that exist. */
async function publishBranches(bot: Bot, tree: RunTree, { origin }: Scene): Promise<string[]> {
  const { decision } = tree.state;
  if (holdsForkCode(tree.state) || (decision && decision.kind !== 'keep')) return [];

  const names: string[] = [];
  for (const { state, change } of writersOf(tree)) {
    let { branch } = (await bot.books.publications.get(state.id)) ?? {};
    if (!branch) {
      branch = await publishBranch(bot, origin, state, change);
      await updatePublication(bot, state.id, { branch });
    }
    if (branch?.commit) names.push(state.spec.branch);
  }
  return names;
}

/** They go with the merged change, unless that was applied without all of their work. */
export async function deleteSpecialistBranches(bot: Bot, runId: string): Promise<void> {
  const tree = await bot.lifecycle.tree(runId);
  const { spec, decision, result } = tree.state;
  if (decision?.kind === 'apply' && result?.reason !== 'done') return;
  const { repo } = (await currentOrigin(bot.books, spec)).thread;
  // The others were kept with an earlier result, before a retry.
  const own = writersOf(tree).filter(({ state }) => state.spec.branch.startsWith(spec.branch));
  for (const { state } of own) await deleteRunBranch(bot, repo, state.spec.branch);
}
