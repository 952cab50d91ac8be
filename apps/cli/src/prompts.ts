import { confirm, isCancel, select, text } from '@clack/prompts';
import type { Answer, Decision, Question } from '@muster/events';
import { plain } from './terminal.ts';

export async function askQuestion(
  { kind, text: asked, target, options = [] }: Question,
  stop: AbortController,
): Promise<Omit<Answer, 'by'>> {
  const message = plain(
    [asked, target, ...options.map((option) => `- ${option}`)].filter(Boolean).join('\n'),
  );
  if (kind === 'approval') return { approved: await agrees(message, stop) };
  const answer = unlessCancelled(await text({ message, signal: stop.signal }), stop);
  return { approved: answer !== undefined, text: answer };
}

export function confirmCommand(script: string, problem: string, stop: AbortController): Promise<boolean> {
  return agrees(plain(`${problem}\nRun this outside any sandbox?\n${script}`), stop);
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

async function agrees(message: string, stop: AbortController): Promise<boolean> {
  return unlessCancelled(await confirm({ message, initialValue: false, signal: stop.signal }), stop) ?? false;
}

/** A prompt takes Ctrl-C for itself, and it must still stop the run. */
function unlessCancelled<Value>(answer: Value | symbol, stop: AbortController): Value | undefined {
  if (typeof answer !== 'symbol') return answer;
  stop.abort();
  return undefined;
}
