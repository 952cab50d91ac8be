import { MusterError } from '@muster/events';
import { openTwin, runId } from '@muster/lifecycle';
import { threadKey } from '../origin.ts';
import { code } from '../views/markup.ts';
import type { Request } from './request.ts';
import { sendTo } from './run.ts';

const WITH_PERSONA = /^([^(]*)\((.*)\)$/s;
const RESET = /^reset[.!]?$/i;

/** `/twin <name> (<persona>): <message>`, where the message `reset` ends the conversation. */
export async function talkToTwin(
  request: Request,
  command: { name: string; message: string },
): Promise<void> {
  const { bot, thread, sender, key, configuration } = request;
  if (await bot.lifecycle.find(runId(key))) return;
  if (configuration.broken)
    throw new MusterError(
      `No run can start until the settings are mended.\n\n${configuration.broken.message}`,
    );

  const [, name = command.name, persona] = WITH_PERSONA.exec(command.name) ?? [];
  const reset = RESET.test(command.message);
  const { agent, latest } = await openTwin(bot.engine.store, threadKey(thread), { name, persona, reset });
  if (reset) return request.say(`@${sender} ${code(name.trim())} has forgotten the conversation.`);
  if (latest?.steers.some(({ requestId }) => requestId === key)) return;
  await sendTo(request, { agent, latest }, command.message, {});
}
