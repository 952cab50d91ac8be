import { findAgent } from '@muster/engine';
import type { AgentDefinition, RunState } from '@muster/events';
import { runId } from '@muster/lifecycle';
import { Later } from '../jobs.ts';
import { threadKey } from '../origin.ts';
import { answerInWords, hasAnswered } from './answer.ts';
import type { CommandOptions, Run } from './grammar/command.ts';
import { pin } from './pin.ts';
import { isInConversation, type Request, runsIn } from './request.ts';
import { requireRoomIn } from './thread-limit.ts';

/** Starts an agent. If it is at work in this conversation the message steers it, and if it has been, follows up. */
export async function runAgent(request: Request, { agent: name, task, options }: Run): Promise<void> {
  const { bot, thread, key } = request;
  if (await bot.lifecycle.find(runId(key))) return;

  const agent = findAgent(request.configuration, name);
  const runs = options.fresh ? [] : await runsIn(bot, thread, agent.name);
  const latest = runs.find((state) => isInConversation(state, thread));
  if (runs.some(({ steers }) => steers.some(({ requestId }) => requestId === key))) return;
  await sendTo(request, { agent, latest }, task, options);
}

/** Gives a message to an agent whose conversation, if it has one, ends with `latest`. */
export async function sendTo(
  request: Request,
  { agent, latest }: { agent: AgentDefinition; latest?: RunState },
  task: string,
  options: CommandOptions,
): Promise<void> {
  const { bot, thread, sender, key } = request;
  if (latest && (await hasAnswered(bot, thread, key))) return;
  if (latest && !latest.result) {
    if (await answerInWords(request, latest, task)) return;
    if (await bot.lifecycle.steer(latest.id, { requestId: key, by: sender, text: task })) return;
    await untilEnded(request, latest);
  }
  await startRun(request, agent, task, options, latest?.id);
}

export async function startRun(
  request: Request,
  agent: AgentDefinition,
  task: string,
  options: CommandOptions,
  follows: string | undefined,
): Promise<void> {
  await requireRoomIn(request.bot, request.thread, runId(request.key));
  await request.bot.lifecycle.start(
    {
      id: runId(request.key),
      agent,
      task: task.trim() || 'Do your job on this thread.',
      requestedBy: request.sender,
      thread: threadKey(request.thread),
      policy: request.configuration.settings.policy,
      options,
      ...(await pin(request)),
    },
    follows,
  );
}

/** A run that is wrapping up takes no more messages. This one becomes its follow-up once it has ended. */
async function untilEnded({ bot }: Request, { id }: RunState): Promise<void> {
  if (!(await bot.lifecycle.find(id))?.result) throw new Later(1000);
}
