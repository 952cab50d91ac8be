import { MusterError } from '@muster/events';
import { hasAnswered, questionsOf } from '../answer.ts';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { askedBefore, type Request, runsNamed } from '../request.ts';

export const approve: Definition<'approve', Targeted> = {
  word: 'approve',
  operands: optionalTarget,
  help: 'allow what an agent has asked to do',
  handle: answer,
};

export const deny: Definition<'deny', Targeted> = {
  word: 'deny',
  operands: optionalTarget,
  help: 'refuse what an agent has asked to do',
  handle: answer,
};

async function answer(
  { bot, thread, sender, message, key }: Request,
  { kind, target }: { kind: 'approve' | 'deny'; target?: string },
): Promise<void> {
  if (await hasAnswered(bot, thread, key)) return;
  const runs = (await runsNamed(bot, thread, undefined))
    .filter(askedBefore(message))
    .filter(({ result }) => !result);
  const open = (await Promise.all(runs.map((state) => questionsOf(bot, state, message, target)))).flat();
  const [only] = open;
  if (!only) throw new MusterError('No run here is waiting for an answer.');
  if (open.length > 1) {
    const choices = open.map(({ runId }) => `\`/muster ${kind} ${runId}\``);
    throw new MusterError(`More than one run is waiting. Say which: ${choices.join(', ')}.`);
  }
  await bot.lifecycle.answer(only.runId, only.question.callId, {
    by: sender,
    approved: kind === 'approve',
    requestId: key,
  });
}
