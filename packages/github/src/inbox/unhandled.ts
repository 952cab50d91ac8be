import { messageOf, redactSecrets } from '@muster/events';
import type { Bot } from '../bot.ts';
import { isFinal } from '../client.ts';
import { isForMuster } from '../commands/on-message.ts';
import { originOf, type Thread, threadKey } from '../origin.ts';
import { notServed } from '../owners.ts';
import { reply, replyOnce } from '../publish/reply.ts';
import { roleOf } from '../roles.ts';
import { problemReply } from '../views/replies.ts';
import type { Signal } from './signal.ts';

/** Tells a person why what they asked for has not been done. */
export async function explainFailure(
  bot: Bot,
  signal: Signal,
  delivery: string,
  error: unknown,
): Promise<void> {
  const asker = await askerOf(bot, signal);
  if (!asker) return;
  const { thread, sender } = asker;
  const role = await roleOf(bot.app.client(thread.repo.installation), thread.repo, sender).catch(
    () => 'unknown',
  );
  if (role === 'none') return;

  const next = isFinal(error) ? 'Once that is mended, ask again.' : 'It will keep trying.';
  const cause = redactSecrets(messageOf(error));
  const body = problemReply(sender, `Muster could not act on this. ${next}\n\n${cause}`);
  await (role === 'unknown'
    ? replyOnce(bot, thread, `unhandled/${threadKey(thread)}/${sender}`, body)
    : reply(bot, thread, `unhandled/${delivery}/${next}`, body));
}

/** Nothing of a stranger's is fetched or read, and a thread is told so once. */
export async function turnAway(bot: Bot, signal: Signal): Promise<void> {
  const { thread } = (await askerOf(bot, signal)) ?? {};
  if (thread) await replyOnce(bot, thread, `unserved/${threadKey(thread)}`, notServed(thread.repo));
}

async function askerOf(bot: Bot, signal: Signal): Promise<{ thread: Thread; sender: string } | undefined> {
  if (signal.kind === 'message') return (await isForMuster(bot, signal)) ? signal : undefined;
  if (signal.kind === 'card-edit') return signal;
  if (signal.kind !== 'button') return undefined;
  const state = await bot.lifecycle.find(signal.runId);
  return state && { thread: originOf(state.spec).thread, sender: signal.sender };
}
