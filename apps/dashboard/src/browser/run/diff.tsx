import { plural } from '@muster/events';
import { memo, type ReactNode, useState } from 'react';

const LINES_AT_FIRST = 1500;

interface Line {
  kind: 'file' | 'hunk' | 'added' | 'removed' | 'same';
  text: string;
  number?: number;
}

export const Diff = memo(function Diff({ diff }: { diff: string }): ReactNode {
  const [most, setMost] = useState(LINES_AT_FIRST);
  const lines = linesOf(diff);
  return (
    <div className="diff">
      {lines.slice(0, most).map(({ kind, text, number }, index) => (
        <div key={index} className={kind} data-line={number}>
          {text}
        </div>
      ))}
      {lines.length > most && (
        <button className="button" onClick={() => setMost(Infinity)}>
          Show {plural(lines.length - most, 'more line')}
        </button>
      )}
    </div>
  );
});

/** Git's headers give way to the file's name and what became of it. Each line is numbered as in its own side. */
function linesOf(diff: string): Line[] {
  const lines: Line[] = [];
  let position: { before: number; after: number } | undefined;
  for (const text of diff.replace(/\n$/, '').split('\n')) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (text.startsWith('diff --git ')) {
      position = undefined;
      lines.push({ kind: 'file', text: /^diff --git a\/(.*) b\/\1$/.exec(text)?.[1] ?? text });
    } else if (hunk) {
      position = { before: Number(hunk[1]), after: Number(hunk[2]) };
      lines.push({ kind: 'hunk', text });
    } else if (!position) {
      if (/^(?:new |old |deleted |GIT binary|Binary )/.test(text)) lines.push({ kind: 'hunk', text });
    } else if (text.startsWith('+')) lines.push({ kind: 'added', text, number: position.after++ });
    else if (text.startsWith('-')) lines.push({ kind: 'removed', text, number: position.before++ });
    else if (text.startsWith(' ')) {
      position.before += 1;
      lines.push({ kind: 'same', text, number: position.after++ });
    } else lines.push({ kind: 'hunk', text });
  }
  return lines;
}
