import type { ReactNode } from 'react';

/** Plain text, but for what Muster's own messages put between backticks. */
export function Ticked({ text }: { text: string }): ReactNode {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
