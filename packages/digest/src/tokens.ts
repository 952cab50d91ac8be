/** Roughly the runs that a model's tokeniser takes as one. */
const TOKEN = new RegExp(
  [
    / ?[A-Z]?[a-z]{1,9}/, // a word
    /[./_-][a-z]{1,6}/, // part of a path or a name
    / ?[A-Z]{1,4}/,
    /\d{1,3}/,
    /(?<rule>[-=.*_#~─━])\k<rule>{3,15}/,
    / ?[!-/:-@[-`{-~]{1,2}/, // punctuation
    /\s{1,16}/,
    /[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** Symbols beyond ASCII take a second token. */
const SYMBOL = /[\u2000-\u24ff\u2580-\u2bff]/g;
/** Logs are full of rare words, which split further. */
const MARGIN = 1.03;

/** The cost of one line, with its line break. */
export function estimateTokens(text: string): number {
  return MARGIN * (1 + (text.match(TOKEN)?.length ?? 0) + (text.match(SYMBOL)?.length ?? 0));
}
