import { openRevision, type RunState } from '@muster/events';
import type { TeamControl } from '@muster/team-planner';
import type { Bot } from '../bot.ts';
import { mayCommand, mayReact } from '../commands/may-command.ts';
import type { PolledCard } from '../commands/on-control.ts';
import { currentOrigin } from '../current-origin.ts';
import { type LiveComment, readLiveComments } from '../inbox/live-comments.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { type Repo, type Thread, threadKey } from '../origin.ts';
import { forgetBody } from '../publish/comment.ts';
import { publishAgain } from '../publish/publication.ts';
import { freshReactions, type HeardEdit, judgeCard, judgeOverwrittenEdit } from './judge-card.ts';

/** Long enough for the poll to have let go of a card before it is posted and watched again. */
const REPOST_DELAY_MS = 1000;

export function rosterKey(runId: string): string {
  return `roster/${runId}`;
}

/** Nothing, when the card has not been posted or has been deleted. */
export async function liveCard(bot: Bot, state: RunState): Promise<LiveComment | undefined> {
  const { posted } = (await bot.books.comments.get(rosterKey(state.id))) ?? {};
  if (!posted) return undefined;
  const { installation } = await repoOf(bot, state);
  return (await readLiveComments(bot, installation, [posted.nodeId])).get(posted.nodeId);
}

export async function verdictOn(
  bot: Bot,
  state: RunState,
  live: LiveComment,
  heard?: HeardEdit,
): Promise<TeamControl | undefined> {
  const repo = await repoOf(bot, state);
  const { editor } = live;
  const permitted = new Set<string>();
  if (editor && !editor.endsWith('[bot]') && (await mayCommand(bot, repo, editor)).allowed)
    permitted.add(editor);
  for (const { login } of freshReactions(live)) if (await mayReact(bot, repo, login)) permitted.add(login);
  return judgeCard(state, { live, permitted, heard, now: Date.now() });
}

/** Reads an open card from GitHub and does what it asks for. `ticked` is a yes that still waits for its webhook. */
export async function heedCard(
  bot: Bot,
  state: RunState,
  heard?: HeardEdit,
): Promise<'ours' | 'edited' | 'ticked'> {
  const live = openRevision(state) && (await liveCard(bot, state));
  const control = live && (await verdictOn(bot, state, live, heard));
  if (control) await bot.lifecycle.controlTeam(state.id, control);
  if (live?.editor === undefined) return 'ours';
  return control ? 'edited' : 'ticked';
}

/** True once the card needs no more polling. */
export async function onRosterPoll(
  bot: Bot,
  state: RunState,
  { thread, live, isExpired }: PolledCard,
): Promise<boolean> {
  if (!openRevision(state)) return !state.team?.isRevising || state.result !== undefined;
  if (isExpired) return bot.lifecycle.controlTeam(state.id, { kind: 'expire' });
  if (!live) {
    await forgetBody(bot, rosterKey(state.id));
    await publishAgain(bot, state.id, REPOST_DELAY_MS);
    return true;
  }

  if (live.editor !== undefined) await publishAgain(bot, state.id);
  // The poll's copy has aged while other cards were dealt with, so it is read once more.
  else if ((await verdictOn(bot, state, live)) && !(await hasUnreadMessages(bot, thread)))
    await heedCard(bot, state);
  return false;
}

/** The webhook is mostly a reason to look: the card may have changed again since it was sent. */
export async function onRosterEdit(
  bot: Bot,
  state: RunState,
  { thread, sender, before, after }: SignalOf<'card-edit'>,
): Promise<void> {
  if (after === undefined && state.result) return;
  if (after === undefined || !openRevision(state)) await forgetBody(bot, rosterKey(state.id));

  const heard = after === undefined ? undefined : { before, after, by: sender };
  await heedCard(bot, state, heard);
  const { state: latest } = await bot.lifecycle.tree(state.id);
  const missed = heard && judgeOverwrittenEdit(latest, heard);
  if (missed && (await mayCommand(bot, thread.repo, sender)).allowed)
    await bot.lifecycle.controlTeam(state.id, missed);
  await publishAgain(bot, state.id);
}

/** A `/muster remove` that has arrived must act before the 👍 that followed it. */
async function hasUnreadMessages({ books }: Bot, thread: Thread): Promise<boolean> {
  const deliveries = await books.deliveries.list(`${threadKey(thread)}/`);
  return deliveries.some(({ value }) => value.signal !== undefined);
}

async function repoOf({ books }: Bot, { spec }: RunState): Promise<Repo> {
  return (await currentOrigin(books, spec)).thread.repo;
}
