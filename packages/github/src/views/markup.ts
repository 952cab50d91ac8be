import type { RunState } from '@muster/events';
import { inlineCode, inlineText } from '../text/index.ts';

/** GitHub refuses a comment or a check's text at 64 KiB; the rest is for our marker. */
const MAX_BYTES = 64_000;

type Part = string | false | 0 | undefined;

export function dotted(...parts: Part[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function quotedBlock(markdown: string): string {
  return markdown.replaceAll(/^/gm, '> ');
}

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function code(text: string): string {
  return inlineCode(text, 160);
}

export function nameOf({ spec }: RunState): string {
  return `**${inlineText(spec.agent.displayName, 60)}**`;
}

/** Renders with less and less room for its long parts until the whole fits. */
export function fitted(render: (room: number) => string, room: number = 48_000): string {
  const text = render(room);
  return Buffer.byteLength(text) <= MAX_BYTES || room < 1 ? text : fitted(render, Math.floor(room * 0.6));
}

/** As many items as the room holds, and a count of the rest. */
export function listWithin(items: string[], room: number): string {
  let used = 0;
  const shown = items.filter((item) => (used += item.length) <= room);
  return bullets(shown.length < items.length ? [...shown, `and ${items.length - shown.length} more`] : shown);
}
