import { cleaned } from './inert.ts';

/** Every way of naming an issue needs a `#`, `GH-` or an address; a ping needs `@`; a CI switch needs brackets or stars. */
const REWRITES: [RegExp, string][] = [
  [/[`*]/g, ''],
  [/!?\[([^[\]]*)\]\([^()]*\)/g, '$1'],
  [/\S*(?::\/\/|\/(?:issues|pull)\/\d)\S*/gi, '(link)'],
  [/(?:#+|\bgh-)(?=\d)/gi, ' no. '],
  [/[#@]/g, ' '],
  [/\[/g, '('],
  [/\]/g, ')'],
  // Trailers, such as `skip-checks:` and `Co-authored-by:`, and the footer that makes release tools bump a version.
  [/(?<=\w-\w+|BREAKING CHANGES?)\s*:+/gi, ' '],
  [/\s+/g, ' '],
  // A template may put an issue's number straight after it.
  [/(?<=\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?))[\s:]*$/i, '.'],
];

/**
 * One line for a commit message, from text that a model or an outsider wrote. Commits are read in terminals and by
 * other tools for good, so what could act is taken out rather than split with invisible characters.
 */
export function commitText(text: string, maxLength: number): string {
  const line = cleaned(text).replaceAll(/\s+/g, ' ').trim();
  const cut = line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/ \S*$/, '')}…` : line;
  return REWRITES.reduce((result, [pattern, to]) => result.replace(pattern, to), cut.toWellFormed()).trim();
}
