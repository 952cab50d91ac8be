export { commitText } from './commit-text.ts';
export { linkCitations } from './link-citations.ts';
export { codeBlock, inlineCode, inlineText } from './literal.ts';
export { safeMarkdown } from './safe-markdown.ts';
export { imageUrls, visibleText } from './visible-text.ts';
export { passagesOf } from './passages.ts';
export { suggestionBlock } from './suggestion.ts';
