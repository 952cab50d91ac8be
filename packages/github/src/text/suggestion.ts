import { fenced } from './code.ts';

/** Lines that GitHub offers to commit in place of those commented on, so they are kept exactly. None deletes them. */
export function suggestionBlock(lines: string[]): string {
  return lines.length > 0 ? fenced(`${lines.join('\n')}\n`, 'suggestion') : '```suggestion\n```';
}
