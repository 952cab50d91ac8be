import { requireSoundSettings } from '@muster/engine';
import { openTwin, runId } from '@muster/lifecycle';
import { threadKey } from '../../origin.ts';
import { code } from '../../views/markup.ts';
import type { Definition } from '../definition.ts';
import { invalid } from '../grammar/command.ts';
import { sendTo } from '../run.ts';

const NAME_AND_MESSAGE = /^\s*@?([^\s:][^:(\r\n]{0,99}(?:\([^)\r\n]{0,2000}\) ?)?):([^]*)$/;
const WITH_PERSONA = /^([^(]*)\((.*)\)$/s;
const RESET = /^reset[.!]?$/i;

/** `/twin <name> (<persona>): <message>`, where the message `reset` ends the conversation. */
export const twin: Definition<'twin', { name: string; message: string }> = {
  word: 'twin',
  standsAlone: true,
  operands: {
    form: '<name>: <message>',
    isProse: true,
    read(text) {
      const [, name = '', message = ''] = NAME_AND_MESSAGE.exec(text) ?? [];
      if (message.trim() === '')
        return invalid('Name the twin and give it a message: `/twin <name>: <message>`.');
      return { name: name.trim(), message: message.trim() };
    },
  },
  help: 'talk to a peer that remembers this thread',
  async handle(request, command) {
    const { bot, thread, sender, key, configuration } = request;
    if (await bot.lifecycle.find(runId(key))) return;
    requireSoundSettings(configuration);

    const [, name = command.name, persona] = WITH_PERSONA.exec(command.name) ?? [];
    const reset = RESET.test(command.message);
    const { agent, latest } = await openTwin(bot.engine.store, threadKey(thread), { name, persona, reset });
    if (reset) return request.say(`@${sender} ${code(name.trim())} has forgotten the conversation.`);
    if (latest?.steers.some(({ requestId }) => requestId === key)) return;
    await sendTo(request, { agent, latest }, command.message, {});
  },
};
