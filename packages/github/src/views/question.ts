import { type Answer, paragraphs, type RunState } from '@muster/events';
import { codeBlock, inlineText, safeMarkdown } from '../text/index.ts';
import { box } from './boxes.ts';
import { code, nameOf } from './markup.ts';

const OPTIONS_SHOWN = 10;

export function questionComment(
  state: RunState,
  { question, answer }: RunState['questions'][number],
  asker: string,
): string {
  const isApproval = question.kind === 'approval';
  const boxes = isApproval
    ? [box('approve', '**Allow**'), box('deny', '**Deny**')]
    : (question.options ?? [])
        .slice(0, OPTIONS_SHOWN)
        .map((option, index) => box(`option-${index}`, inlineText(option, 200)));
  const how = isApproval
    ? 'Tick a box, react 👍 or 👎, or reply `/muster approve` or `/muster deny`.'
    : `${boxes.length > 0 ? 'Tick a box, or reply' : 'Reply'} with your answer.`;
  const isOpen = !answer && !state.result;
  return paragraphs(
    `${nameOf(state)} ${isApproval ? 'needs approval' : 'has a question'} · for @${asker}`,
    safeMarkdown(question.text, { maxBytes: 8000 }),
    question.target && codeBlock(question.target, { maxBytes: 40_000 }),
    isOpen
      ? paragraphs(boxes.join('\n'), `<sub>${how} The run’s clock is stopped until then.</sub>`)
      : outcome(answer, isApproval),
  );
}

function outcome(answer: Answer | undefined, isApproval: boolean): string {
  if (!answer) return 'The run ended before this was answered.';
  if (isApproval) return `${answer.approved ? '✅ **Allowed**' : '🚫 **Denied**'} by ${code(answer.by)}.`;
  return `✅ **Answered** by ${code(answer.by)}: ${inlineText(answer.text ?? (answer.approved ? 'Yes.' : 'No.'), 300)}`;
}
