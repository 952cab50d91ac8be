import type { Citation, RunState } from '@muster/events';
import { passagesOf } from '../text/index.ts';

/** A part of a report that is about one place in the code. */
export interface Finding {
  citation: Citation;
  text: string;
  /** It is a list item that opens with its citation, which is how an agent asks for a comment on that line. */
  isLed: boolean;
}

/** Each paragraph or list item that cites a line, under the first line that it cites. */
export function findingsIn({ result }: RunState): Finding[] {
  // Longest first, so that `a.js:12` is not taken for `a.js:1`.
  const cited = (result?.citations ?? [])
    .filter(({ foundIn }) => foundIn === 'commit')
    .toSorted((first, second) => second.text.length - first.text.length);
  return passagesOf(result?.report ?? '').flatMap((text) => {
    const [citation] = cited
      .filter((candidate) => text.includes(candidate.text))
      .toSorted((first, second) => text.indexOf(first.text) - text.indexOf(second.text));
    if (!citation) return [];
    return [
      {
        citation,
        text,
        isLed: /^\s*(?:[-*+]|\d+[.)])[\s`*]+$/.test(text.slice(0, text.indexOf(citation.text))),
      },
    ];
  });
}
