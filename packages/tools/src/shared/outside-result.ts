import { clip, plural, type ToolResult, untrusted } from '@muster/events';

/** About 5,000 tokens. */
const LONGEST_OUTPUT = 20_000;

/** What a tool that is not ours gave back: bounded, and marked as data. */
export function outsideResult(text: string, failed: boolean): ToolResult {
  return {
    status: failed ? 'failed' : 'done',
    outcome: failed ? 'failed' : plural(text.length, 'character'),
    output: untrusted(clip(text, LONGEST_OUTPUT)),
  };
}
