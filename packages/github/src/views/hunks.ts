import { type Change, diffOf } from '@muster/events';
import parseDiff from 'parse-diff';

/** Lines of one file, counted from 1, both ends included. */
export interface Span {
  path: string;
  line: number;
  endLine: number;
}

export interface Replacement extends Span {
  lines: string[];
}

/** The lines that a pull request's diff shows, which are the only ones that GitHub lets a review comment on. */
export function spansShown(change: Change): Span[] {
  return filesIn(diffOf(change)).flatMap(({ path, chunks }) =>
    chunks.map(({ newStart, newLines }) => ({ path, line: newStart, endLine: newStart + newLines - 1 })),
  );
}

export function liesWithin(span: Span, spans: Span[]): boolean {
  return spans.some(
    ({ path, line, endLine }) => path === span.path && line <= span.line && span.endLine <= endLine,
  );
}

/** A change as lines to replace, or undefined when some of it cannot be said that way, as a new file cannot. */
export function replacementsIn(change: Change): Replacement[] | undefined {
  const diff = diffOf(change);
  const isPlainText = !/^(?:old mode|\\ No newline)|[\r\uFFFD]/m.test(diff);
  if (!isPlainText || change.files.some(({ status, binary }) => status !== 'modified' || binary))
    return undefined;
  return filesIn(diff).flatMap(({ path, chunks }) =>
    chunks.map((chunk) => replacementOf(path, chunk.changes)),
  );
}

function filesIn(diff: string): { path: string; chunks: parseDiff.Chunk[] }[] {
  // The parser drops the quotes around an awkward name, but not git's escapes within them.
  return parseDiff(diff).map(({ to = '', chunks }) => ({ path: to.replaceAll(/\\(["\\])/g, '$1'), chunks }));
}

function replacementOf(path: string, changes: parseDiff.Change[]): Replacement {
  let first = changes.findIndex(({ type }) => type !== 'normal');
  let last = changes.findLastIndex(({ type }) => type !== 'normal');
  // Lines can only be added by replacing a neighbour with itself and them.
  if (changes.slice(first, last + 1).every(({ type }) => type === 'add')) {
    if (first > 0) first -= 1;
    else last += 1;
  }
  const touched = changes.slice(first, last + 1);
  const old = touched.flatMap((change) =>
    change.type === 'add' ? [] : [change.type === 'del' ? change.ln : change.ln1],
  );
  const lines = touched.filter(({ type }) => type !== 'del').map(({ content }) => content.slice(1));
  return { path, line: old[0] ?? 0, endLine: old.at(-1) ?? 0, lines };
}
