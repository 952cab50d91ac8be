import type { RunState } from '@muster/events';
import type { Bot } from '../bot.ts';
import type { Client } from '../client.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { isSameConversation, type Message, originOf, type Thread, threadKey } from '../origin.ts';
import type { PinnedConfiguration } from '../repository-configuration.ts';

const RUNS_CONSIDERED = 50;

/** One command from someone who may give it. */
export interface Request extends SignalOf<'message'> {
  bot: Bot;
  client: Client;
  configuration: PinnedConfiguration;
  /** The same for every delivery and edit of this command. */
  key: string;
  say(body: string): Promise<void>;
}

/** The runs that people started on an issue or pull request, newest first. */
export async function runsIn(bot: Bot, thread: Thread, agent?: string): Promise<RunState[]> {
  const rows = await bot.engine.store.runs.list({
    thread: threadKey(thread),
    parent: null,
    agent,
    limit: RUNS_CONSIDERED,
  });
  const states = await Promise.all(rows.map(({ id }) => bot.lifecycle.find(id)));
  return states.filter((state) => state !== undefined);
}

/** Those that a control is about: the ones that it names by id or agent, or else all. */
export async function runsNamed(bot: Bot, thread: Thread, target: string | undefined): Promise<RunState[]> {
  const name = target?.toLowerCase();
  return (await runsIn(bot, thread)).filter(
    ({ id, spec: { agent } }) => !name || [id, agent.name, ...agent.aliases].includes(name),
  );
}

/** A webhook can come days late, and must not then act on a run that its sender never saw. */
export function askedBefore(message: Message): (state: RunState) => boolean {
  return ({ spec }) => Date.parse(originOf(spec).message.writtenAt) <= Date.parse(message.writtenAt);
}

export function isInConversation(state: RunState, thread: Thread): boolean {
  return isSameConversation(originOf(state.spec).thread, thread);
}
