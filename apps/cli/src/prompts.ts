import { confirm, isCancel, select, text } from '@clack/prompts';
import type { Answer, Decision, Question } from '@muster/events';
import { plain } from './terminal.ts';

export async function askQuestion(
  { kind, text: asked, target, options = [] }: Question,
  stop: AbortController,
  moot: AbortSignal,
): Promise<Omit<Answer, 'by'>> {
  const message = plain(
    [asked, target, ...options.map((option) => `- ${option}`)].filter(Boolean).join('\n'),
  );
  const signal = AbortSignal.any([stop.signal, moot]);
  const given = await (kind === 'approval'
    ? confirm({ message, initialValue: false, signal })
    : text({ message, signal }));
  const answer = moot.aborted ? undefined : unlessCancelled<boolean | string>(given, stop);
  return typeof answer === 'string' ? { approved: true, text: answer } : { approved: answer === true };
}

export async function confirmCommand(
  script: string,
  problem: string,
  stop: AbortController,
): Promise<boolean> {
  const message = plain(`${problem}\nRun this outside any sandbox?\n${script}`);
  return (
    unlessCancelled<boolean>(await confirm({ message, initialValue: false, signal: stop.signal }), stop) ??
    false
  );
}

export async function askDecision(inPlace: boolean): Promise<Decision | undefined> {
  const decision = await select<Decision>({
    message: 'What should become of this change?',
    options: [
      { value: 'apply', label: 'Apply', hint: inPlace ? 'leave it in your files' : 'write it to your files' },
      { value: 'discard', label: 'Discard' },
      { value: 'keep', label: 'Keep', hint: 'put it on a branch' },
    ],
  });
  return isCancel(decision) ? undefined : decision;
}

/** A prompt takes Ctrl-C for itself, and it must still stop the run. */
function unlessCancelled<Value>(answer: Value | symbol, stop: AbortController): Value | undefined {
  if (typeof answer !== 'symbol') return answer;
  stop.abort();
  return undefined;
}
