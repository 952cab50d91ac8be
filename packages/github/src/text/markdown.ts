import MarkdownIt from 'markdown-it';

/** The work on each line grows with the depth of nesting, and what lies deeper than this is dropped. */
export const PARSER_OPTIONS = { html: true, maxNesting: 40 };

/** Anyone can write a comment, so the parser has to take linear time on any input. markdown-it does. */
export const markdown = new MarkdownIt(PARSER_OPTIONS);

/** GitHub shows these tags as text. Left alone, they would swallow all that follows them. */
const SHOWN_AS_TEXT = /<(?=\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])/gi;

export function withTagFilter(html: string): string {
  return html.replace(SHOWN_AS_TEXT, '&lt;');
}
