/** Every pattern below needs one of these, so most of a log is dismissed with a single test. */
const HINT =
  /err|fail|fatal|panic|exce|assert|expect|traceback|not |no such|n't|cannot|unable|undefined|denied|invalid|missing|timed? ?out|abort|killed|fault|warn|exit|[✖✗✘✕×●❌]|:\d+[: ]|^E  |^\s*\d+\) |^@@ /i;

const SUCCESS = /^\W*(?:ok|PASS(?:ED)?)\b|[✓✔√]|\.\.\. ok$|\bPASSED\b|exited with 0\b/;
const HARMLESS = /\b(?:0|no) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)[:= ]+0\b|-W[\w=-]+/gi;

/** The strongest kind comes first. */
const SIGNALS: [pattern: RegExp, strength: number][] = [
  [
    /FAIL|^\s*not ok\b|[✖✗✘✕●❌]|^\s*× |^E {2,}\S|^\s*\d+\) \S|panic(?:ked|:)|Traceback \(|Segmentation fault/,
    1,
  ],
  [/(?:Error|Exception|Failure)(?::|$| \[)|\b(?:error|fatal)(?:\[\w+\]| \w+\d)?:|\berror\]|ERROR|FATAL/, 1],
  [/assert(?:ion)? ?(?:failed|error)|\bexpected\b.*\b(?:got|but|to|received|actual)\b/i, 1],
  [
    /(?<![\w/.-])(?:errors?|err!|fail(?:s|ed|ing|ures?)?|fatal|exception|(?:un)?expected)(?![\w/-]|\.\w)/i,
    0.6,
  ],
  [
    /not found|no such|cannot|can't|could ?n[o']t|unable to|undefined (?:ref|sym|meth)|denied|timed out|aborted|killed/i,
    0.5,
  ],
  [/\.\w+:\d+[: ]|^@@ /, 0.3],
  [/\b(?:warning|invalid|missing|exit(?:ed)? (?:code|status|with))\b/i, 0.2],
];

/** How strongly a line, read alone, says that something failed: from 0 to 1. */
export function signalOf(text: string): number {
  if (!HINT.test(text)) return 0;
  const claim = text.replace(HARMLESS, '');
  const strength = SIGNALS.find(([pattern]) => pattern.test(claim))?.[1] ?? 0;
  return strength > 0 && SUCCESS.test(text) ? 0 : strength;
}

/** Equal for lines that differ only in their numbers and ids. */
export function shapeOf(text: string): string {
  return text.replace(/\d[\da-f]*/g, '0');
}
