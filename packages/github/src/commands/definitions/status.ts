import { statusReply } from '../../views/replies.ts';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { runsNamed } from '../request.ts';

export const status: Definition<'status', Targeted> = {
  word: 'status',
  operands: optionalTarget,
  help: 'see the runs in this thread',
  async handle(request, { target }) {
    const { bot, thread } = request;
    const runs = await runsNamed(bot, thread, target);
    await request.say(statusReply(await Promise.all(runs.map(({ id }) => bot.lifecycle.tree(id)))));
  },
};
