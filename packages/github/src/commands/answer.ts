import { type Answer, openQuestion, type Question, runsOf, type RunState } from '@muster/events';
import type { Bot } from '../bot.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { type Message, type Thread, threadKey } from '../origin.ts';
import { mayCommand } from './may-command.ts';
import { askedBefore, isInConversation, type Request, runsIn } from './request.ts';

const YES = /^(?:yes|y|ok|okay|sure|approved?|allow|go ahead|👍|:\+1:)[\s.!]*$/iu;
const NO = /^(?:no|n|nope|deny|denied|don['’]t|👎|:-1:)(?![\w-])/iu;

interface Open {
  runId: string;
  question: Question;
}

/** A message to an agent that is waiting is its answer. Anything but a plain yes refuses an approval. */
export async function answerInWords(
  { bot, sender, key, message }: Request,
  state: RunState,
  text: string,
): Promise<boolean> {
  const [open] = await questionsOf(bot, state, message);
  return (
    open !== undefined &&
    bot.lifecycle.answer(open.runId, open.question.callId, answerFrom(open.question, sender, text, key))
  );
}

/** A comment with no command answers the one open question, if it is from the person who was asked or is a plain yes or no. */
export async function answerByReply(
  bot: Bot,
  { thread, sender, body, before, message }: SignalOf<'message'>,
): Promise<void> {
  if (before !== undefined || message.place === 'body') return;
  const rows = await bot.engine.store.runs.list({
    thread: threadKey(thread),
    parent: null,
    statuses: ['running', 'waiting'],
  });
  const waiting = (await Promise.all(rows.map(({ id }) => bot.lifecycle.find(id))))
    .filter((state) => state !== undefined)
    .filter((state) => isInConversation(state, thread))
    .filter(askedBefore(message));
  const open = (await Promise.all(waiting.map((state) => questionsOf(bot, state, message)))).flat();
  const [only] = open;
  if (!only || open.length > 1) return;

  const text = body.replaceAll(/^>.*$/gm, '').trim();
  const isMeant =
    only.question.kind === 'approval'
      ? YES.test(text) || NO.test(text)
      : waiting.some(({ spec }) => spec.requestedBy === sender);
  const requestId = `${threadKey(thread)}/${message.place}/${message.id}/reply`;
  if (!isMeant || (await hasAnswered(bot, thread, requestId))) return;
  if ((await mayCommand(bot, thread.repo, sender)).allowed) {
    await bot.lifecycle.answer(
      only.runId,
      only.question.callId,
      answerFrom(only.question, sender, text, requestId),
    );
  }
}

/** A message is handled again when its worker dies, and by then the run may have asked something else, or ended. */
export async function hasAnswered(bot: Bot, thread: Thread, requestId: string): Promise<boolean> {
  const trees = await Promise.all((await runsIn(bot, thread)).map(({ id }) => bot.lifecycle.tree(id)));
  const questions = trees.flatMap((tree) => runsOf(tree)).flatMap((state) => state.questions);
  return questions.some(({ answer }) => answer?.requestId === requestId);
}

function answerFrom({ kind }: Question, by: string, text: string, requestId: string): Answer {
  return { by, approved: kind === 'question' || YES.test(text.trim()), text, requestId };
}

/** Only those that were there to be seen when `message` was written, since its webhook can come much later. */
export async function questionsOf(
  bot: Bot,
  root: RunState,
  message: Message,
  target?: string,
): Promise<Open[]> {
  return runsOf(await bot.lifecycle.tree(root.id)).flatMap((state) => {
    const question = openQuestion(state);
    // GitHub's times are whole seconds.
    const wasSeen = state.questions.every(
      ({ answer, askedAt }) => answer || askedAt < Date.parse(message.writtenAt) + 1000,
    );
    const isNamed = !target || [root.id, state.id, state.spec.agent.name].includes(target);
    return question && wasSeen && isNamed ? [{ runId: state.id, question }] : [];
  });
}
