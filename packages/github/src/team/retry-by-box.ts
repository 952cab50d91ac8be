import { MusterError, type RunState } from '@muster/events';
import type { Bot } from '../bot.ts';
import type { Thread } from '../origin.ts';
import { reply } from '../publish/reply.ts';
import { problemReply } from '../views/replies.ts';

export async function retryByBox(
  bot: Bot,
  { thread, state, action, sender }: { thread: Thread; state: RunState; action: string; sender: string },
): Promise<void> {
  const role = /^retry-(.+)/.exec(action)?.[1];
  const requestId = `${state.id}/${action}`;
  try {
    if (role) await bot.lifecycle.retrySpecialist(state.id, { role, by: sender, requestId });
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    await reply(bot, thread, requestId, problemReply(sender, error.message));
  }
}
