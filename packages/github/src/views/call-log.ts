import { type Call, plural, type RunState } from '@muster/events';
import { inlineCode, inlineText } from '../text/index.ts';
import { bullets, dotted, folded } from './markup.ts';

const CALLS_SHOWN = 30;
const MARKS = { done: '✅', failed: '❌', denied: '🚫' };

export function describeCall({ request, target = '' }: Call, maxLength: number = 100): string {
  return `${inlineText(request.toolName, 40)} ${inlineCode(target, maxLength)}`.trim();
}

/** The latest calls, folded. */
export function callLog({ calls, steps, result }: RunState, room: number): string | undefined {
  const started = calls.filter(({ target }) => target !== undefined);
  if (started.length === 0) return undefined;
  const lines = started.slice(-CALLS_SHOWN).map((call) => {
    const mark = call.result ? MARKS[call.result.status] : result ? MARKS.failed : '⏳';
    const outcome = call.result?.outcome ?? (result ? 'interrupted' : 'running');
    const maxLength = Math.min(100, Math.floor(room / CALLS_SHOWN));
    return dotted(`${mark} ${describeCall(call, maxLength)}`, inlineText(outcome, maxLength));
  });
  const earlier = started.length - lines.length;
  return folded(
    plural(steps, 'step'),
    bullets([...(earlier > 0 ? [`${plural(earlier, 'earlier call')}`] : []), ...lines]),
  );
}
