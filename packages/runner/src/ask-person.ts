import { type Answer, openQuestion, type Question } from '@muster/events';
import { type Journal, type Runtime, Waiting } from './runtime.ts';

const NOBODY: Answer = { by: 'Muster', approved: false, text: 'Nobody is there to ask.' };

/** Calls run together, and a person is asked one thing at a time. */
const asking = new WeakSet<Journal>();

/** Gives the stored answer, or else saves the question and makes the run wait. Nobody is asked the same thing twice. */
export async function ask({ journal, canAsk }: Runtime, question: Question): Promise<Answer> {
  const { answer } =
    journal.state.questions.find(
      (asked) => asked.question.text === question.text && asked.question.target === question.target,
    ) ?? {};
  if (answer) return answer;
  if (!canAsk) return NOBODY;
  if (!openQuestion(journal.state) && !asking.has(journal)) {
    asking.add(journal);
    // A call can ask more than once, and an answer to its first question must never count for its second.
    const earlier = journal.state.questions.filter(
      (asked) => asked.question.callId.split('+')[0] === question.callId,
    );
    const callId = earlier.length > 0 ? `${question.callId}+${earlier.length}` : question.callId;
    await journal
      .append({ type: 'question_asked', question: { ...question, callId } })
      .finally(() => asking.delete(journal));
  }
  throw new Waiting('person');
}
