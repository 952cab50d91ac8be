/**
 * `*` is any run of characters and `?` is any one.
 * Not a regular expression, because a pattern with many stars would take exponential time.
 */
export function matchesWildcard(pattern: string, text: string): boolean {
  let patternIndex = 0;
  let textIndex = 0;
  let afterStar = -1;
  let starEnd = 0;
  while (textIndex < text.length) {
    const wanted = pattern[patternIndex];
    if (wanted === '*') {
      afterStar = ++patternIndex;
      starEnd = textIndex;
    } else if (wanted === '?' || wanted === text[textIndex]) {
      patternIndex++;
      textIndex++;
    } else if (afterStar === -1) {
      return false;
    } else {
      patternIndex = afterStar;
      textIndex = ++starEnd;
    }
  }
  return /^\**$/.test(pattern.slice(patternIndex));
}
