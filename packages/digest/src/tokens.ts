const TOKEN =
  / ?[A-Z]?[a-z]{1,9}|[./_-][a-z]{1,6}| ?[A-Z]{1,4}|\d{1,3}|([^\w\s])\1{3,15}| ?[!-/:-@[-`{-~]{1,2}|\s{1,16}|[^]/g;

/** Near to what model tokenisers count for one line of a log, its line break included. */
export function estimateTokens(text: string): number {
  return (text.match(TOKEN)?.length ?? 0) + 1;
}
