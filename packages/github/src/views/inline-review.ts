import { findsSecret, paragraphs, type RunState } from '@muster/events';
import { safeMarkdown, suggestionBlock } from '../text/index.ts';
import { type Finding, findingsIn } from './findings.ts';
import { liesWithin, replacementsIn, type Span } from './hunks.ts';
import { nameOf } from './markup.ts';

const MOST_COMMENTS = 30;
const LONGEST_SUGGESTION = 20_000;
const SUGGESTION = /^( *)(`{3,})suggestion *\n([^]*?)^ *\2 *$/m;

export interface InlineComment extends Span {
  body: string;
}

/** What a run has to say on the lines that a pull request shows: a fork's fix, or else a reviewer's findings. */
export function inlineComments(state: RunState, shown: Span[]): InlineComment[] {
  const { result, spec } = state;
  if (result?.change) return spec.source.fork ? fixAsSuggestions(state, shown) : [];
  return findingsIn(state)
    .filter(({ isLed }) => isLed)
    .map((finding) => findingComment(state, finding))
    .filter((comment) => liesWithin(comment, shown))
    .slice(0, MOST_COMMENTS);
}

/** All of the fix or none of it, since a part was never proved. The comment has the patch either way. */
function fixAsSuggestions(state: RunState, shown: Span[]): InlineComment[] {
  const replacements = (state.result?.change && replacementsIn(state.result.change)) ?? [];
  const fits = replacements.every(
    (part) => liesWithin(part, shown) && part.lines.join('\n').length <= LONGEST_SUGGESTION,
  );
  if (!fits || replacements.length > MOST_COMMENTS) return [];
  return replacements.map(({ lines, ...span }, index) => {
    const part = replacements.length > 1 ? `, part ${index + 1} of ${replacements.length}` : '';
    return { ...span, body: paragraphs(`${nameOf(state)}’s change${part}:`, suggestionBlock(lines)) };
  });
}

function findingComment(state: RunState, { citation, text }: Finding): InlineComment {
  const [block = '', indent = '', , code = ''] = SUGGESTION.exec(text) ?? [];
  const prose = text
    .replace(block, '')
    .slice(text.indexOf(citation.text) + citation.text.length)
    .replace(/^[\s`*:,—–-]+/, '');
  const lines = code
    .split('\n')
    .slice(0, -1)
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  const isSuggested = block !== '' && code.length <= LONGEST_SUGGESTION && !findsSecret(code);
  return {
    path: citation.path,
    line: citation.line,
    endLine: citation.endLine ?? citation.line,
    body: paragraphs(
      safeMarkdown(prose, { maxBytes: 8000 }).trim(),
      isSuggested && suggestionBlock(lines),
      `<sub>${nameOf(state)}${isSuggested ? ' · this suggestion has not been tested' : ''}</sub>`,
    ),
  };
}
