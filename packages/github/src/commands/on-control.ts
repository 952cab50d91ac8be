import { decisionSchema, openQuestion, rootIdOf, type RunState } from '@muster/events';
import type { Card } from '../books.ts';
import type { Bot } from '../bot.ts';
import { rerunFailedJobs } from '../ci/rerun.ts';
import type { LiveComment } from '../inbox/live-comments.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { Later } from '../jobs.ts';
import { originOf, type Thread } from '../origin.ts';
import { cardKey, forgetBody, isCardUnsaved } from '../publish/comment.ts';
import { publishAgain } from '../publish/publication.ts';
import { refuse } from '../publish/reply.ts';
import { onRosterEdit, onRosterPoll } from '../team/heed-card.ts';
import { retryByBox } from '../team/retry-by-box.ts';
import { newlyTicked } from '../views/boxes.ts';
import { mayCommand, mayReact } from './may-command.ts';

export interface PolledCard {
  card: Card;
  thread: Thread;
  /** Absent when it has been deleted. */
  live?: LiveComment;
  isExpired: boolean;
}

/** The comment is found by its id in our store, never by what it says, and is then written again from the log. */
export async function onCardEdit(bot: Bot, signal: SignalOf<'card-edit'>): Promise<void> {
  const { thread, commentId, sender, before, after = '' } = signal;
  // Its worker died as it posted the card, and the next has yet to find it.
  if (await isCardUnsaved(bot, before)) throw new Later(1000);
  const card = await bot.books.cards.get(cardKey(thread, commentId));
  const state = card && (await bot.lifecycle.find(card.runId));
  if (!card || !state) return;
  if (card.isRoster) return onRosterEdit(bot, state, signal);

  const [action, ...others] = newlyTicked(before, after);
  if (action && others.length === 0) await act(bot, { thread, state, callId: card.callId, action, sender });
  // A comment that is deleted once its run is over was meant to go.
  if (after === '' && state.result) return;
  await forgetBody(bot, card.key);
  await publishAgain(bot, rootIdOf(state.spec));
}

export async function onButton(bot: Bot, { repo, runId, action, sender }: SignalOf<'button'>): Promise<void> {
  const state = await bot.lifecycle.find(runId);
  const thread = state && originOf(state.spec).thread;
  if (state && thread?.repo.id === repo.id)
    await act(bot, { thread: { ...thread, repo }, state, action, sender });
}

/** True once the card needs no more polling. */
export async function onReactions(bot: Bot, polled: PolledCard): Promise<boolean> {
  const { card, thread, live, isExpired } = polled;
  const state = await bot.lifecycle.find(card.runId);
  if (state && card.isRoster) return onRosterPoll(bot, state, polled);

  const question = state && openQuestion(state);
  if (!question || question.callId !== card.callId) return true;
  if (isExpired) {
    await bot.lifecycle.answer(card.runId, question.callId, {
      by: 'Muster',
      approved: false,
      text: 'Nobody answered in 7 days.',
    });
    return true;
  }

  // When people disagree, the no is heard first.
  for (const { login, isYes } of (live?.reactions ?? []).toSorted(
    (first, second) => Number(first.isYes) - Number(second.isYes),
  )) {
    if (await mayReact(bot, thread.repo, login)) {
      await bot.lifecycle.answer(card.runId, question.callId, {
        by: login,
        approved: isYes,
        text: isYes ? 'Yes.' : 'No.',
      });
      return true;
    }
  }
  return false;
}

interface Control {
  thread: Thread;
  state: RunState;
  callId?: string;
  action: string;
  sender: string;
}

async function act(bot: Bot, { thread, state, callId, action, sender }: Control): Promise<void> {
  const { allowed, requiredRole } = await mayCommand(bot, thread.repo, sender);
  if (!allowed) return refuse(bot, thread, sender, requiredRole);

  if (callId === undefined) {
    if (action === 'rerun') await rerunFailedJobs(bot, thread, state, sender);
    if (state.team) await retryByBox(bot, { thread, state, action, sender });
    const { data: decision } = decisionSchema.safeParse(action);
    if (decision) await bot.lifecycle.decide(state.id, decision, sender);
    return;
  }
  const text = openQuestion(state)?.options?.find((_, index) => action === `option-${index}`);
  await bot.lifecycle.answer(state.id, callId, {
    by: sender,
    approved: action === 'approve' || text !== undefined,
    text,
  });
}
