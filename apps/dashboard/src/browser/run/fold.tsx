import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Draws its content only once opened, so a long run stays light. */
export function Fold({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
