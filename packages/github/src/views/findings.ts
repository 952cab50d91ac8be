import type { Citation, RunState } from '@muster/events';

/** A part of a report that is about one place in the code. */
export interface Finding {
  citation: Citation;
  text: string;
}

/** Each paragraph or list item that cites a line, under the first line that it cites. */
export function findingsIn({ result }: RunState): Finding[] {
  const cited = result?.citations.filter(({ foundIn }) => foundIn === 'commit') ?? [];
  return (result?.report ?? '').split(/\n\s*\n|\n(?=[-*] |\d+\. )/).flatMap((text) => {
    const [citation] = cited
      .filter((candidate) => text.includes(candidate.text))
      .toSorted((first, second) => text.indexOf(first.text) - text.indexOf(second.text));
    return citation ? [{ citation, text: text.trim() }] : [];
  });
}
