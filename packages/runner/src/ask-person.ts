import { type Answer, openQuestion, type Question } from '@muster/events';
import { type Runtime, Waiting } from './runtime.ts';

const NOBODY: Answer = { by: 'Muster', approved: false, text: 'Nobody is there to ask.' };

/** Gives the stored answer, or else saves the question and makes the run wait. Nobody is asked the same thing twice. */
export async function ask({ journal, canAsk }: Runtime, question: Question): Promise<Answer> {
  const { answer } =
    journal.state.questions.find(
      (asked) => asked.question.text === question.text && asked.question.target === question.target,
    ) ?? {};
  if (answer) return answer;
  if (!canAsk) return NOBODY;
  if (!openQuestion(journal.state)) await journal.append({ type: 'question_asked', question });
  throw new Waiting('person');
}
