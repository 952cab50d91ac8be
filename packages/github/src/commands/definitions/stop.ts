import { reply } from '../../publish/reply.ts';
import { problemReply } from '../../views/replies.ts';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { askedBefore, type Request, runsNamed } from '../request.ts';

interface Stop extends Definition<'stop', Targeted> {
  /** It needs none of the settings, so that it can act before they are read. */
  handle(
    request: Omit<Request, 'client' | 'configuration' | 'say'>,
    command: Targeted & { kind: 'stop' },
  ): Promise<void>;
}

/** Anyone with write access may stop a run, whatever role the settings ask of those who start one. */
export const stop: Stop = {
  word: 'stop',
  operands: optionalTarget,
  help: 'stop the runs, keeping their work',
  async handle({ bot, thread, sender, message, key }, { target }) {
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
  },
};
