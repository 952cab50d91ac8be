import type { Review } from '@muster/events';
import { caseFile, type Work } from './case-file.ts';
import { readAnswer } from './read-answer.ts';

interface ReviewRequest extends Work {
  maxInputBytes: number;
  ask: (prompt: string) => Promise<{ model: string; text: string } | { failure: string }>;
}

/** With less, so much would be cut that an approval would mean nothing. */
const LEAST_INPUT_BYTES = 2000;
const MOST_OBJECTIONS = 10;

/** Has a model judge the work. Whatever is not a clear verdict is `not-reviewed`, never an approval. */
export async function review({ maxInputBytes, ask, ...work }: ReviewRequest): Promise<Review> {
  if (maxInputBytes < LEAST_INPUT_BYTES) return notReviewed('too little of the budget was left');
  const { text, hasWholeReport } = caseFile(work, maxInputBytes);
  const reply = await ask(text);
  if ('failure' in reply) return notReviewed(reply.failure);

  const { model } = reply;
  const answer = readAnswer(reply.text);
  const objections = work.change ? answer.objections.slice(0, MOST_OBJECTIONS) : [];
  const unusable = (reason: string): Review =>
    notReviewed(objections.length === 0 ? reason : `${reason}; it objected: ${objections.join(' ')}`);

  if (!answer.verdict) return unusable('the reviewer’s answer held no verdict');
  if (answer.verdict === 'approved') return { verdict: 'approved', model, objections };
  if (answer.report === '') return unusable('the reviewer wanted the report rewritten but gave no new one');
  if (!hasWholeReport)
    return unusable('the reviewer rewrote a report that was too long for it to read whole');
  return { verdict: 'rewritten', model, objections, report: answer.report, original: work.report };
}

function notReviewed(reason: string): Review {
  return { verdict: 'not-reviewed', reason };
}
