import type { Bot } from '../bot.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { reply } from '../publish/reply.ts';
import { problemReply } from '../views/replies.ts';
import { askedBefore, runsNamed } from './request.ts';

/** Anyone with write access may stop a run, whatever role the settings ask of those who start one. */
export async function stopRuns(
  bot: Bot,
  { thread, sender, message }: SignalOf<'message'>,
  target: string | undefined,
  key: string,
): Promise<void> {
  const runs = (await runsNamed(bot, thread, target)).filter(askedBefore(message));
  const stopped = await Promise.all(
    runs.filter(({ result }) => !result).map(({ id }) => bot.lifecycle.stop(id, sender)),
  );
  const wasStoppedBefore = runs[0]?.stoppedBy === sender;
  if (!stopped.includes(true) && !wasStoppedBefore) {
    await reply(
      bot,
      thread,
      key,
      problemReply(sender, 'Nothing is running here, so there is nothing to stop.'),
    );
  }
}
